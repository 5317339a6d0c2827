// Molecular Devices' two formats: STK, with private binary tags, and MetaSeries, with XML in the description.
import type { Axes } from './axes.ts';
import { findField, readNumbers, readText } from './directory.ts';
import { type PixelSize, pixelSizeOf } from './pixel-size.ts';
import { FieldType, MetadataTag } from './tags.ts';
import type { TiffFile } from './tiff-file.ts';
import { childrenNamed, parseXml } from './xml.ts';

const Setting = { isCalibrated: 3, xCalibration: 4, unit: 6 };

/** The tag has an entry per plane, which opens with the distance in z to the next. */
export async function readStkAxes({ container, lead }: TiffFile): Promise<Axes | undefined> {
  const planes = findField(lead, MetadataTag.metamorphPlanes);
  if (!planes) return undefined;
  const [zStep] = (await readNumbers(container, { ...planes, count: 1 })) ?? [];
  return [{ role: zStep ? 'depth' : 'time', size: planes.count }];
}

/** The settings are pairs of an id and either a value or the offset of one. */
export async function stkPixelSize({ container, lead }: TiffFile): Promise<PixelSize | null> {
  const field = findField(lead, MetadataTag.metamorphSettings);
  if (!field) return null;
  const longs = async (offset: number, count: number) =>
    (await readNumbers(container, { ...field, type: FieldType.long, offset, count })) ?? [];
  const pairs = await longs(field.offset, 2 * field.count);
  const setting = (id: number) => pairs.find((_, i) => i % 2 === 1 && pairs[i - 1] === id);

  const [sizeAt, unitAt] = [setting(Setting.xCalibration), setting(Setting.unit)];
  if (!setting(Setting.isCalibrated) || !sizeAt || !unitAt) return null;
  const [numerator, denominator] = await longs(sizeAt, 2);
  const [count = 0] = await longs(unitAt, 1);
  const unit = await readText(container, { ...field, type: FieldType.ascii, offset: unitAt + 4, count });
  return pixelSizeOf(numerator / denominator, unit, 'MetaMorph calibration');
}

export async function metaSeriesPixelSize(tiff: TiffFile): Promise<PixelSize | null> {
  const root = await parseXml(await tiff.description(/^\s*<MetaData>/), 'MetaData');
  if (!root) return null;
  const properties = [root, ...childrenNamed(root, 'PlaneInfo')].flatMap((parent) => childrenNamed(parent, 'prop'));
  const value = (id: string) => properties.find(({ attributes }) => attributes.id === id)?.attributes.value ?? '';
  if (value('spatial-calibration-state') !== 'on') return null;
  const size = Number(value('spatial-calibration-x'));
  return pixelSizeOf(size, value('spatial-calibration-units'), 'MetaSeries calibration');
}
