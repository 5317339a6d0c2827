import { type ReactNode, useEffect } from 'react';
import { useSession } from '../shell/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { frameMilliseconds } from '../ui/motion.ts';
import { NumberInput } from '../ui/number-input.tsx';
import { goToFrame, togglePlaying } from './navigation.ts';
import { useView } from './view.ts';

const FRAME_MS = 1000 / 15;

interface Props {
  /** The frame that the panels show. */
  onScreen: number | undefined;
  /** Frames are still being counted. */
  growing: boolean;
  /** Some panel is still waiting for its result. */
  pending: boolean;
}

export function FrameControl({ onScreen, growing, pending }: Props): ReactNode {
  const frames = useSession((state) => state.stack?.frames ?? 1);
  const wanted = useView((state) => state.frame);
  const playing = useView((state) => state.playing);
  const frame = playing ? (onScreen ?? wanted) : wanted;

  // Playback waits for each frame, so a slow adapter plays slowly and skips none.
  useEffect(() => {
    if (!playing || pending || onScreen !== wanted) return undefined;
    const timer = setTimeout(() => useView.setState({ frame: (wanted + 1) % frames }), frameMilliseconds(FRAME_MS));
    return () => clearTimeout(timer);
  }, [playing, pending, onScreen, wanted, frames]);

  if (frames < 2 && !growing) return <div className="grow" />;
  return (
    <div className="row grow frame-control">
      <IconButton
        icon={playing ? 'pause' : 'play'}
        label={playing ? 'Pause' : 'Play'}
        isDisabled={frames < 2}
        onPress={playing ? () => goToFrame(frame) : togglePlaying}
      />
      <input
        type="range"
        aria-label="Frame"
        min={1}
        max={frames}
        value={frame + 1}
        disabled={frames < 2}
        onChange={(event) => goToFrame(event.target.valueAsNumber - 1)}
      />
      <NumberInput
        label="Frame"
        value={frame + 1}
        least={1}
        most={frames}
        whole
        onChange={(value) => goToFrame(value - 1)}
      />
      <span className="note">
        of {frames}
        {growing && ' so far'}
      </span>
    </div>
  );
}
