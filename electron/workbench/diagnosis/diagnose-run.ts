import { isPrivateHost } from '../../../shared/address.ts';
import { answerCallOf } from '../../../shared/diagnosed.ts';
import { DiagnosisSettings } from '../../../shared/diagnosis-settings.ts';
import { isEvent } from '../../../shared/events.ts';
import { webUrl } from '../../../shared/site.ts';
import { helperOf } from '../../agent/helper.ts';
import type { Ending } from '../../agent/next-move.ts';
import { replayer } from '../../agent/replay.ts';
import { ownWords } from '../../guard/admit.ts';
import { Diagnoser, type Models } from '../../guard/diagnosis/diagnoser.ts';
import type { ModelChoice } from '../../models/connect.ts';
import { readSection } from '../../store/settings-file.ts';
import type { Checkpoint, Diagnose } from '../../tools/checkpoint.ts';
import type { Intake } from '../../tools/intake.ts';

export const diagnosisSettings = (home: string): DiagnosisSettings => readSection(home, 'diagnosis', DiagnosisSettings);

const runsLocally = ({ file, baseUrl }: ModelChoice): boolean =>
  !!file || isPrivateHost(webUrl(baseUrl)?.hostname ?? '');

interface Run {
  home: string;
  intake: Intake;
  main: ModelChoice;
  helper: ModelChoice;
  stallSeconds: number;
  signal: AbortSignal;
}

/** Diagnosis with the models of one run. */
export function diagnosisFor({ home, intake, main, helper, stallSeconds, signal }: Run): Diagnose {
  const { log, secrets, standing } = intake;
  const settings = diagnosisSettings(home);
  const side = { log, secrets, stallSeconds };
  const { room, ask } = helperOf(helper, side);
  const models: Models = {
    room,
    isLocal: [helper, main].some(runsLocally),
    ask: (question) => ask({ purpose: 'diagnosis', ...question }),
    replay: replayer(main, side),
  };
  const diagnoser = new Diagnoser();
  return (effect, { id, tool }) => {
    const { events } = log;
    const logged = events.filter(isEvent('call')).findLast(({ call }) => call === id);
    const input = effect.kind === 'answer' ? { text: effect.text } : (logged?.input ?? {});
    const call = { id, tool, input };
    return diagnoser.diagnose({ call, effect, events, standing, secrets, settings, models, signal });
  };
}

/**
 * Puts the final answer to the checkpoint. Where the agent can do better it is told to, and the loop goes on. Otherwise
 * the task ends with its answer, since to drop it would lose the user's work, and says that it is doubted.
 */
export async function checkAnswer(ending: Ending, checkpoint: Checkpoint, { log }: Intake): Promise<Ending> {
  const call = answerCallOf(log.events.findLast(isEvent('reply'))?.seq ?? 0);
  const denial = await checkpoint.checkAnswer(call, ending.answer ?? '');
  if (denial === undefined) return ending;
  const diagnosis = log.events.findLast(isEvent('diagnosis'));
  const answer = log.events.findLast(isEvent('answer'));
  const isUsersDenial = answer?.by === 'user' && answer.seq > (diagnosis?.seq ?? 0);
  if (diagnosis?.outcome === 'replan' || isUsersDenial)
    log.append({ type: 'note', passages: [ownWords('diagnosis', `Your answer was not passed on. ${denial}`)] });
  return {
    ...ending,
    reason: `Diagnosis doubts this answer (risk ${diagnosis?.risk}): check it before you rely on it.`,
  };
}
