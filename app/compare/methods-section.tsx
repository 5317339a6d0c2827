import type { ComponentProps, ReactNode } from 'react';
import { MAX_LEARNED_LAYERS } from '../../src/core/model.ts';
import { DEFAULT_SETTINGS, MAX_ITERATIONS, type Tuning } from '../../src/core/settings.ts';
import { significant } from '../../src/core/statistics.ts';
import { changeSettings, useSession } from '../shell/session.ts';
import { Setting } from '../ui/setting.tsx';
import { geometricStops, wholeStops } from '../ui/stop-slider.tsx';
import { useCompare } from './compare-state.ts';
import { useEstimates } from './estimated.ts';

const ITERATIONS = {
  least: 1,
  most: MAX_ITERATIONS,
  whole: true,
  stops: geometricStops(1, MAX_ITERATIONS, (count) => Math.round(significant(count, 2))),
};
const BALANCE = { least: 1e-12, stops: geometricStops(1e-5, 10) };
const LAYERS = { least: 1, most: MAX_LEARNED_LAYERS, whole: true, stops: wholeStops(1, MAX_LEARNED_LAYERS) };

/** The knobs of the methods on screen. */
export function MethodsSection(): ReactNode {
  const settings = useSession((state) => state.settings);
  const panels = useCompare((state) => state.panels);
  const decade = useCompare((state) => 10 ** Math.round(Math.log10(state.typicalLambda ?? 1)));
  const { calibration, about } = useEstimates();

  const knob = (name: keyof Tuning): Omit<ComponentProps<typeof Setting>, 'label'> => ({
    value: settings[name] ?? calibration?.[name],
    onChange: (value) => changeSettings({ [name]: value }),
    ...about(name),
  });
  const proximal = panels.includes('fista') ? 'FISTA' : panels.includes('ista') && 'ISTA';
  const { layers } = DEFAULT_SETTINGS;
  return (
    <section>
      <h2 className="heading">
        Methods {panels.includes('fista') && panels.includes('ista') && '· ISTA follows FISTA'}
      </h2>
      {proximal && (
        <>
          <Setting
            label={`${proximal} λ`}
            least={0}
            stops={geometricStops(decade / 100, decade * 100)}
            {...knob('lambda')}
          />
          <Setting label={`${proximal} iterations`} {...ITERATIONS} {...knob('iterations')} />
        </>
      )}
      {panels.includes('bd2n2') && (
        <Setting
          label="BD²N² layers"
          value={settings.layers}
          onChange={(count) => changeSettings({ layers: count })}
          {...LAYERS}
          {...(settings.layers !== layers && {
            origin: `given; the default is ${layers}`,
            onAutomatic: () => changeSettings({ layers }),
          })}
        />
      )}
      {panels.includes('wiener') && <Setting label="Wiener balance" {...BALANCE} {...knob('balance')} />}
      {panels.includes('richardson-lucy') && (
        <Setting label="R-L iterations" {...ITERATIONS} {...knob('richardsonLucyIterations')} />
      )}
    </section>
  );
}
