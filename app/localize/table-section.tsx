import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { useSession } from '../shell/session.ts';
import { counted } from '../ui/format.ts';
import { Switch } from '../ui/switch.tsx';
import { useChosenRun } from './answers.ts';
import { ExportMenu } from './export-menu.tsx';
import { changeChoices, choicesOf, useLocalize } from './localize-state.ts';

const DRIFT_NOTES = {
  corrected: 'corrected',
  'no drift': 'none was found',
  'too little data': 'not done: too little data',
};

export function TableSection(): ReactNode {
  const { drift, merge, filters } = useSession(choicesOf);
  const run = useChosenRun();
  const table = run?.table.value;
  const filtered = Object.keys(filters).length;
  const share = table && `${table.rows.toLocaleString('en')} of ${counted(table.unfiltered, 'row')} kept`;
  return (
    <section aria-label="Table">
      <div className="row">
        <h2 className="grow heading">Table</h2>
        <ExportMenu />
      </div>
      <Switch
        label="Correct drift"
        note={drift && table?.drift ? DRIFT_NOTES[table.drift.outcome] : 'without markers'}
        isOn={drift}
        onChange={(isOn) => {
          changeChoices({ drift: isOn });
          if (isOn) useLocalize.setState({ tab: 'drift' });
        }}
      />
      <Switch
        label="Merge blinks"
        note={
          merge && table?.histograms.detections
            ? `into ${counted(table.unfiltered, 'row')}`
            : 'across consecutive frames'
        }
        isOn={merge}
        onChange={(isOn) => changeChoices({ merge: isOn })}
      />
      {filtered > 0 && (
        <div className="row">
          {counted(filtered, 'filter')}
          <span className="grow note clipped">{share}</span>
          <Button
            className="button small"
            aria-label="Clear the filters"
            onPress={() => changeChoices({ filters: {} })}
          >
            Clear
          </Button>
        </div>
      )}
    </section>
  );
}
