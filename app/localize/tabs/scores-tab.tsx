import type { ReactNode } from 'react';
import type { TableAnalysis } from '../../../src/engine/localize/api.ts';
import { FileButton } from '../../ui/file-button.tsx';
import { counted } from '../../ui/format.ts';
import { IconButton } from '../../ui/icon-button.tsx';
import { useAnswers, useShownRuns } from '../answers.ts';
import { NAMES } from '../panels.ts';
import { closeTruthTable, openTruthTable } from '../truth-table.ts';
import { Beside, NoTable } from './tab-layout.tsx';

type Score = NonNullable<TableAnalysis['score']>;

const FIGURES: [name: string, key: keyof Score, decimals: number][] = [
  ['Efficiency', 'efficiency', 1],
  ['Jaccard, %', 'jaccard', 1],
  ['at 50 nm', 'jaccardAt50Nm', 1],
  ['RMSE, nm', 'rmseNm', 1],
  ['Matched', 'truePositives', 0],
  ['False', 'falsePositives', 0],
  ['Missed', 'falseNegatives', 0],
];

export function ScoresTab(): ReactNode {
  const truth = useAnswers((state) => state.status?.truth);
  const runs = useShownRuns();
  const scored = runs.flatMap(({ method, run }) => {
    const score = run.analysis.value?.score;
    return truth && score ? { method, run, score } : [];
  });
  const words = (
    <>
      <div className="row">
        <p className="grow">{truth ? `Truth: ${truth.name}, ${counted(truth.rows, 'row')}` : 'No truth table'}</p>
        {truth && <IconButton icon="close" label="Forget the truth table" onPress={closeTruthTable} />}
      </div>
      <FileButton className="button small" onFiles={openTruthTable}>
        Load a truth table
      </FileButton>
      <p className="note">
        As in the SMLM challenge: pairs within 250 nm, away from the edge. Rows are scored as found, before drift,
        merging and filters.
      </p>
    </>
  );
  return (
    <Beside words={words} outdated={scored.some(({ run }) => !run.analysis.current)}>
      {scored.length === 0 ? (
        <NoTable>
          {truth ? 'The scores appear here when a run has ended.' : 'Drop a CSV file of the true positions anywhere.'}
        </NoTable>
      ) : (
        <table className="numbers scores" aria-label="Scores">
          <thead>
            <tr>
              {['Method', 'Frames', ...FIGURES.map(([name]) => name)].map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {scored.map(({ method, run, score }) => (
              <tr key={method}>
                <th scope="row">
                  {NAMES[method]}
                  {method !== 'gaussian' && !run.settings.localize.refine && ', unrefined'}
                </th>
                <td>{run.done}</td>
                {FIGURES.map(([name, key, decimals]) => (
                  <td key={name}>{Number.isNaN(score[key]) ? 'none' : score[key].toFixed(decimals)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Beside>
  );
}
