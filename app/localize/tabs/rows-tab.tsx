import { type ReactNode, useEffect, useState } from 'react';
import { COLUMNS, type Localizations, shownOffset } from '../../../src/core/localizations.ts';
import { callEngine } from '../../shell/engine-client.ts';
import { reporting } from '../../shell/messages.ts';
import { useSession } from '../../shell/session.ts';
import { NumberInput } from '../../ui/number-input.tsx';
import { useAnswers, useChosenRun } from '../answers.ts';
import { ABOUT_COLUMNS, titleOf } from '../columns.ts';
import { choicesOf } from '../localize-state.ts';
import { NoTable } from './tab-layout.tsx';

const PAGE = 50;

export function RowsTab(): ReactNode {
  const table = useChosenRun()?.table.value;
  return (
    <div className="rows-tab">
      {table ? <Rows count={table.rows} /> : <NoTable>The table's rows appear here.</NoTable>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section className="scrolling" aria-label="What the columns mean" tabIndex={0}>
        <dl className="meanings">
          {COLUMNS.map((column) => (
            <div key={column}>
              <dt>{ABOUT_COLUMNS[column].name}</dt>
              <dd className="note">
                {ABOUT_COLUMNS[column].meaning}
                {column === 'uncertainty' && table && ` It is ${table.uncertainty}.`}
              </dd>
            </div>
          ))}
        </dl>
      </section>
    </div>
  );
}

function Rows({ count }: { count: number }): ReactNode {
  const { method } = useSession(choicesOf);
  const content = useAnswers((state) => state.status?.contents[method]);
  const [wanted, setWanted] = useState(0);
  const [page, setPage] = useState<{ first: number; rows: Localizations } | null>(null);
  const first = Math.max(0, Math.min(wanted, count - 1));
  useEffect(() => {
    let current = content !== undefined;
    void reporting(async () => {
      const rows = await callEngine((engine) => engine.localize.rows(method, first, PAGE));
      if (current) setPage({ first, rows });
    });
    return () => {
      current = false;
    };
  }, [method, content, first]);
  const columns = COLUMNS.filter((column) => page?.rows[column]);
  return (
    <div className="rows">
      <div className="row note">
        From row
        <NumberInput
          label="First row"
          value={first + 1}
          least={1}
          most={count}
          whole
          onChange={(row) => setWanted(row - 1)}
        />
        of {count.toLocaleString('en')}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section className="scrolling" aria-label="Rows" tabIndex={0}>
        <table className="numbers">
          <thead>
            <tr>
              <th scope="col">id</th>
              {columns.map((column) => (
                <th key={column} scope="col" title={`${titleOf(column)}. ${ABOUT_COLUMNS[column].meaning}`}>
                  {ABOUT_COLUMNS[column].name}{' '}
                  <span className="note">{ABOUT_COLUMNS[column].unit.replace('otons', '')}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {page &&
              Array.from({ length: page.rows.count }, (_, row) => page.first + row).map((id) => (
                <tr key={id}>
                  <td>{id + 1}</td>
                  {columns.map((column) => {
                    const values = page.rows[column] as Float32Array | Uint32Array;
                    const value = values[id - page.first] + shownOffset(column);
                    return <td key={column}>{value.toFixed(values instanceof Float32Array ? 1 : 0)}</td>;
                  })}
                </tr>
              ))}
          </tbody>
        </table>
      </section>
    </div>
  );
}
