import type { Lesson } from '../lesson.ts';
import { blur } from './1-blur.ts';
import { inversion } from './2-inversion.ts';
import { priors } from './3-priors.ts';
import { iteration } from './4-iteration.ts';
import { unrolling } from './5-unrolling.ts';
import { drnn } from './6-drnn.ts';
import { blinking } from './7-blinking.ts';
import { failures } from './8-failures.ts';

export const LESSONS: Lesson[] = [blur, inversion, priors, iteration, unrolling, drnn, blinking, failures];
