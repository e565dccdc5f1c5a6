import { answerCallOf } from '../../shared/events/diagnosed.ts';
import { isEvent } from '../../shared/events/events.ts';
import { callsOf, textOf } from '../../shared/events/reply.ts';
import { DiagnosisSettings } from '../../shared/settings/diagnosis-settings.ts';
import { webUrl } from '../../shared/text/site.ts';
import { helperOf, type SideContext, sideCall } from '../agent/helper.ts';
import type { Ending } from '../agent/next-move.ts';
import { understand } from '../agent/repair.ts';
import type { AgentRun } from '../agent/run.ts';
import { askForStep } from '../agent/step.ts';
import { messagesOf } from '../context/messages.ts';
import { callsInText } from '../context/text-tools.ts';
import { afterCuts } from '../guard/diagnosis/cuts.ts';
import { Diagnoser, type Models } from '../guard/diagnosis/diagnoser.ts';
import { isPrivateHost } from '../guard/policy/address.ts';
import { ownWords } from '../guard/scan/sanitize.ts';
import type { ModelChoice } from '../models/connect.ts';
import { readSection } from '../store/settings-file.ts';
import type { Authorizer, Diagnose } from '../tools/authorizer.ts';
import type { IngestContext } from '../tools/ingest.ts';

export const diagnosisSettings = (home: string): DiagnosisSettings => readSection(home, 'diagnosis', DiagnosisSettings);

const runsLocally = ({ file, baseUrl }: ModelChoice): boolean =>
  !!file || isPrivateHost(webUrl(baseUrl)?.hostname ?? '');

/** Asks the main model for its last step again, without some words. The calls in its reply are never run. */
const replayer =
  (choice: ModelChoice, conversation: SideContext): Models['replay'] =>
  async (cuts, abortSignal) => {
    const { log, secrets } = conversation;
    const events = log.events.slice(0, log.events.findLast(isEvent('request'))?.upTo);
    const setup = events.findLast(isEvent('setup'));
    if (!setup) return undefined;
    const messages = messagesOf(afterCuts(events, cuts));
    const offered = setup.tools.map(({ name }) => name);
    const ask = await sideCall('replay', choice, conversation);
    const heard = await askForStep(messages, setup, log, (options) => ask({ ...options, abortSignal }));
    const understood = understand(heard, offered, () => '', callsInText(setup));
    const reply = secrets.redactAll(understood, ['type', 'tool']);
    const calls = callsOf(reply.parts);
    if (reply.fault || calls.some(({ fault }) => fault)) return undefined;
    return calls.length > 0 ? calls : [{ tool: 'answer', input: { text: textOf(reply.parts).trim() } }];
  };

/** Diagnosis with the models of one run. */
export function diagnosisFor(
  { conversation, choice: main, signal }: AgentRun,
  helper: ModelChoice,
  home: string,
): Diagnose {
  const { log, secrets, taint } = conversation;
  const settings = diagnosisSettings(home);
  const { room, ask } = helperOf(helper, conversation);
  const models: Models = {
    room,
    isLocal: [helper, main].some(runsLocally),
    ask: (question) => ask({ purpose: 'diagnosis', ...question }),
    replay: replayer(main, conversation),
  };
  const diagnoser = new Diagnoser();
  return (effect, { id, tool }) => {
    const { events } = log;
    const logged = events.filter(isEvent('call')).findLast(({ call }) => call === id);
    const input = effect.kind === 'answer' ? { text: effect.text } : (logged?.input ?? {});
    const call = { id, tool, input };
    return diagnoser.diagnose({ call, effect, events, taint, secrets, settings, models, signal });
  };
}

/**
 * Puts the final answer to the authorizer. Where the agent can do better it is told to, and the loop goes on. Otherwise
 * the task ends with its answer, since to drop it would lose the user's work, and says that it is doubted.
 */
export async function checkAnswer(ending: Ending, authorizer: Authorizer, { log }: IngestContext): Promise<Ending> {
  const call = answerCallOf(log.events.findLast(isEvent('reply'))?.seq ?? 0);
  const denial = await authorizer.checkAnswer(call, ending.answer ?? '');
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
