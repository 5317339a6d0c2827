import type { LocalizeApi } from '../engine/localize/api.ts';
import type { Workbench } from '../engine/workbench.ts';

export function localizeHost(_workbench: Workbench<ImageBitmap>): LocalizeApi {
  return {};
}
