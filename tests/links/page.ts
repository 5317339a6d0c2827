// The little of a page that the stores need. Import this first.
import { vi } from 'vitest';

vi.stubGlobal('devicePixelRatio', 2);
vi.stubGlobal(
  'OffscreenCanvas',
  class {
    getContext = () => ({ fillRect: () => undefined, getImageData: () => ({ data: [] }) });
  },
);
