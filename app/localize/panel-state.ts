// What a panel has to say about its picture, or about having none.
import type { LocalizeMethod } from '../../src/core/localize-settings.ts';
import type { LocalizePanel, LocalizeStatus, Outcome, RunStatus } from '../../src/engine/localize/api.ts';
import { counted } from '../ui/format.ts';

export interface PanelState {
  /** For the header. */
  figures?: string;
  /** In a corner, over a picture that stands. */
  note?: string;
  warning?: string;
  /** In the middle. It is being worked on. */
  waiting?: string;
  /** In the middle. Nothing will come until the user acts. */
  empty?: string;
  problem?: string;
  /** The picture is not for the settings in force. */
  outdated?: boolean;
}

/** What comes before the first frame can be localized. */
export function preparing({ report, training }: LocalizeStatus, method: LocalizeMethod): string | undefined {
  if (training && method === 'bd2n2') return `Training for this movie: step ${training.done} of ${training.total}`;
  return report.current ? undefined : 'Calibrating from the movie…';
}

export function stateOf(id: LocalizePanel, status: LocalizeStatus, method: LocalizeMethod): PanelState {
  const { widefield, frame, preview } = status;
  const fitting = preparing(status, method) ?? 'Fitting…';
  const fit = preview.current ? preview.value : undefined;
  if (id === 'widefield') {
    const figures = widefield.value === undefined ? undefined : `mean of ${counted(widefield.value, 'frame')}`;
    return { ...progressOf(widefield, 'Averaging the frames…'), figures };
  }
  if (id === 'frame')
    return { ...progressOf(frame, 'Reading…'), figures: fit && counted(fit.spots.length / 2, 'spot') };
  if (id === 'model') return { ...progressOf(preview, fitting), figures: fit && 'spots on their background' };
  if (id === 'residual') {
    const figures = fit && `RMS ${fit.residualRms.toFixed(2)} × noise`;
    return { ...progressOf(preview, fitting), figures, note: fit && 'Blue to red: −5 to +5 × noise' };
  }
  const run = status.runs[id];
  return run ? stateOfRun(run, preparing(status, id)) : { empty: 'Press Localize to build this picture.' };
}

function progressOf({ current, failure }: Outcome<unknown>, waiting: string): PanelState {
  return failure ? { problem: failure } : current ? {} : { waiting, outdated: true };
}

function stateOfRun(run: RunStatus, preparation: string | undefined): PanelState {
  const { state, failure, range, done, table, outdated, settings } = run;
  const rows = table.value?.rows;
  const resolution = run.analysis.current ? run.analysis.value?.frc.resolutionNm : null;
  const said = {
    figures:
      rows === undefined
        ? undefined
        : counted(rows, 'point') + (resolution ? ` · FRC ${Math.round(resolution)} nm` : ''),
    warning: outdated ? 'Found with other settings than those now in force' : undefined,
    note: done > 0 && done < range.count ? `${done} of ${counted(range.count, 'frame')}` : crowding(run),
  };
  if (state === 'running') return rows === undefined ? { waiting: preparation ?? 'Localizing…' } : said;
  if (done === 0) return failure ? { problem: failure } : { empty: 'Stopped before the first frames were done.' };
  const step = settings.localize.drift && !table.value?.drift ? 'Correcting drift…' : 'Updating…';
  const nothing = run.found === 0 ? 'No molecules were found.' : 'The filters keep no rows.';
  return { ...said, ...progressOf(table, step), empty: rows === 0 && table.current ? nothing : undefined };
}

/** Why a dense movie leaves the baseline nearly empty. */
function crowding({ settings, passedOver, found }: RunStatus): string | undefined {
  if (settings.localize.method !== 'gaussian' || passedOver.spots <= found) return undefined;
  return `Passed over ${counted(passedOver.spots, 'peak')} that did not fit one spot`;
}
