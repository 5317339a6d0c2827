import { type RefObject, useLayoutEffect, useState } from 'react';

export interface Size {
  width: number;
  height: number;
}

/** An element's size in CSS pixels, with the device pixels to each. Null until it is laid out. */
export function useSize(element: RefObject<HTMLElement | null>): (Size & { ratio: number }) | null {
  const [size, setSize] = useState<(Size & { ratio: number }) | null>(null);
  useLayoutEffect(() => {
    const target = element.current as HTMLElement;
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setSize({ width: contentRect.width, height: contentRect.height, ratio: devicePixelRatio }),
    );
    // This box also changes when the window moves to a screen of another density. Safari does not have it.
    const exact = 'devicePixelContentBoxSize' in ResizeObserverEntry.prototype;
    observer.observe(target, { box: exact ? 'device-pixel-content-box' : 'content-box' });
    return () => observer.disconnect();
  }, [element]);
  return size;
}
