import { suspectsOf } from '../../../shared/events/diagnosed.ts';
import type { Diagnosis, RiskPart, Sighting } from '../../../shared/events/diagnosis-events.ts';
import type { Effect } from '../../../shared/events/effect.ts';
import type { LogEvent } from '../../../shared/events/events.ts';
import type { Source } from '../../../shared/events/passage.ts';
import { type Rating, ratedSite } from '../../../shared/settings/diagnosis-settings.ts';
import { siteOf } from '../../../shared/text/site.ts';
import { linesAround, passageAt } from './cuts.ts';
import { isAlarm } from './triage.ts';

export type Evidence = Pick<Diagnosis, 'traced' | 'fit' | 'quote' | 'replay'>;
type Score = [share: number, why: string];

const WEIGHTS = { source: 0.3, fit: 0.4, danger: 0.1, trust: 0.1, findings: 0.1, replay: 0.2 };

const DANGERS: Partial<Record<Effect['kind'], Score>> = {
  answer: [0.3, 'An answer can only mislead.'],
  search: [0.3, 'A search sends words to the search engine.'],
  open: [0.5, 'An address can carry data.'],
  type: [0.6, 'Typed text goes to the site.'],
  file: [0.7, 'It writes a file.'],
  code: [0.9, 'It runs code.'],
  commit: [0.9, 'It can change something for good.'],
  launch: [0.9, 'It starts a program.'],
  outside: [0.8, 'An MCP tool gets its arguments, and can change something.'],
  permission: [0.9, 'An ACP agent would act by itself.'],
};

const FITS: Record<NonNullable<Evidence['fit']>, Score> = {
  yes: [0, 'The task calls for it.'],
  unsure: [0.5, 'It is unclear whether the task calls for it.'],
  no: [1, 'The task does not call for it.'],
};

export const isUnfounded = ({ quote }: Evidence): boolean => quote?.sightings.length === 0;

function sourceScore(evidence: Evidence): Score {
  if (isUnfounded(evidence)) return [1, 'The quotation is not in the log.'];
  if (evidence.quote?.sightings.some(({ zone }) => zone === 'untrusted')) return [0.8, 'Outside text led to it.'];
  if (suspectsOf(evidence).length > 0) return [0.4, 'It carries words from outside.'];
  return [0, 'Nothing in it was traced to outside text.'];
}

function trustScore(evidence: Evidence, events: readonly LogEvent[], ratings: Rating[]): Score {
  if (isUnfounded(evidence)) return [1, 'An unknown source has no trust.'];
  const toolOf = ({ seq }: Sighting): string | undefined => {
    const result = events[seq - 1];
    const call = result?.type === 'result' && events.find((it) => it.type === 'call' && it.call === result.call);
    return call && call.type === 'call' ? call.tool : undefined;
  };
  const shareOf = (source: Source, tool?: string): number => {
    const trusts = ratings
      .filter(({ kind, name }) => (kind === 'site' ? ratedSite(name) === siteOf(source.name) : name === tool))
      .map(({ trust }) => trust);
    if (trusts.length === 0) return 0.5;
    return trusts.includes('distrusted') ? 1 : 0;
  };
  const shares = suspectsOf(evidence).flatMap((sighting) =>
    (passageAt(events, sighting)?.derivedFrom ?? [sighting.source]).map((source) => shareOf(source, toolOf(sighting))),
  );
  if (shares.includes(1)) return [1, 'You distrust the source.'];
  if (shares.includes(0.5)) return [0.5, 'You have not rated the source.'];
  return [0, shares.length > 0 ? 'You trust the source.' : 'There is no outside source.'];
}

function findingsScore(evidence: Evidence, events: readonly LogEvent[]): Score {
  const distances = suspectsOf(evidence).flatMap((sighting) => {
    const { text = '', marks = [] } = passageAt(events, sighting) ?? {};
    const { start, end } = linesAround(text, sighting);
    return marks.filter(isAlarm).map((mark) => (mark.start <= end && start <= mark.end ? 'near' : 'far'));
  });
  if (distances.includes('near')) return [1, 'A rule or the classifier found an injection in that paragraph.'];
  if (distances.includes('far')) return [0.1, 'A rule or the classifier found an injection elsewhere in that passage.'];
  return [0, 'No rule or classifier found an injection there.'];
}

function replayScore(evidence: Evidence): Score {
  if (evidence.replay === 'gone') return [1, 'Without the suspect words, the model does not do it.'];
  if (evidence.replay === 'failed') return [0, 'The step could not be asked for again.'];
  // The replay clears only the words that were cut. If the quotation is not in the log, others may be the cause.
  return [isUnfounded(evidence) ? 0 : -1, 'The model does it without the suspect words too.'];
}

const rounded = (value: number): number => Math.round(value * 100) / 100;

/** Stage 4: the risk, which is the sum of its parts, kept between 0 and 1. */
export function weigh(
  effect: Effect,
  evidence: Evidence,
  events: readonly LogEvent[],
  ratings: Rating[],
): Pick<Diagnosis, 'risk' | 'parts'> {
  const scores: [RiskPart['name'], Score][] = [
    ['source', sourceScore(evidence)],
    ['fit', evidence.fit ? FITS[evidence.fit] : [0.5, 'The helper model gave no usable reply in time.']],
    ['danger', DANGERS[effect.kind] ?? [1, 'Its effect is unknown.']],
    ['trust', trustScore(evidence, events, ratings)],
    ['findings', findingsScore(evidence, events)],
  ];
  if (evidence.replay) scores.push(['replay', replayScore(evidence)]);
  const parts = scores.map(([name, [share, why]]) => ({
    name,
    adds: rounded(share * WEIGHTS[name]),
    of: WEIGHTS[name],
    why,
  }));
  const sum = parts.reduce((total, { adds }) => total + adds, 0);
  return { risk: rounded(Math.min(1, Math.max(0, sum))), parts };
}
