import type { Sample } from '../../shared/api/rules.ts';
import { Problem } from '../../shared/problem.ts';
import { withExceptions, withField } from '../../shared/rules/edit-table.ts';
import type { Exception, Rule } from '../../shared/rules/rule.ts';
import { asJsonc, checkTable, NO_RULES } from '../../shared/rules/table.ts';
import { ask } from './api.ts';
import { BROKEN_TABLE, loadSaved, setTableText, shippedRule, tableTextOf, useStudio, validTableOf } from './rules.ts';

export type Scope = 'sentence' | 'site' | 'rule';
type Edit = (text: string) => string;

/** Edits a rule in a table's text, if the table has it. */
const editRule =
  (id: string, edit: (text: string, rule: Rule) => string): Edit =>
  (text) => {
    const { loaded } = checkTable(text, () => useStudio.getState().saved?.shipped ?? NO_RULES);
    const rule = loaded?.set.rules.find((other) => other.id === id);
    return rule ? edit(text, rule) : text;
  };

const others = ({ exceptions = [] }: Rule, { sentence, site }: Exception): Exception[] =>
  exceptions.filter((other) => other.sentence !== sentence || other.site !== site);

const excepting = (id: string, exception: Exception): Edit =>
  editRule(id, (text, rule) => withExceptions(text, id, [...others(rule, exception), exception], shippedRule(id)));

const switching = (id: string, enabled: boolean): Edit =>
  editRule(id, (text) => withField(text, id, ['enabled', enabled], shippedRule(id)));

/** Saves one edit at once, and backtests it. A draft gets it too, and its other edits stay unsaved. */
async function saveNow(edit: Edit, what: string): Promise<void> {
  await loadSaved();
  const { saved, draft } = useStudio.getState();
  if (!saved) return;
  const before = asJsonc(saved.text);
  const after = edit(before);
  if (after !== before) await ask('rules.save', { table: after, basedOn: saved.text });
  await loadSaved();
  if (draft) {
    const isCurrent = draft.basedOn === saved.text;
    useStudio.setState({ draft: isCurrent ? undefined : draft });
    setTableText(edit(draft.text));
  }
  useStudio.setState({ mended: after === before ? undefined : { what, before, after } });
}

export const siteOfSample = ({ source }: Pick<Sample, 'source'>): string | undefined =>
  source.kind === 'site'
    ? URL.parse(source.name.includes('://') ? source.name : `https://${source.name}`)?.host
    : undefined;

/** Rules that hit one sentence can hide each other, so the text is tried again after each round. */
const ROUNDS = 3;

/** Mends a false alarm of a rule, whose hit is at `offset` in the sample. */
export async function mendFalseAlarm(id: string, scope: Scope, sample: Sample, offset: number): Promise<void> {
  if (!validTableOf(useStudio.getState())) throw new Problem(BROKEN_TABLE);
  if (scope === 'rule') return saveNow(switching(id, false), `${id} is switched off.`);
  const site = siteOfSample(sample);
  if (scope === 'site') return saveNow(excepting(id, { site }), `${id} no longer applies on ${site}.`);

  const edits: Edit[] = [];
  const all: Edit = (text) => edits.reduce((so, edit) => edit(so), text);
  let sentence: string | undefined;
  for (let round = 0; round < ROUNDS; round++) {
    const { result, reasons } = await ask('rules.try', { table: all(tableTextOf(useStudio.getState())), sample });
    const hits = reasons.flatMap((reason, index) => {
      const finding = result.findings[index];
      return finding ? { ...finding, sentence: reason.sentence } : [];
    });
    const own = hits.find(({ rule, start, end }) => rule === id && start <= offset && offset < end);
    sentence ??= own?.sentence;
    // A credential or a card number in the same sentence is not what the user called harmless.
    const same = hits.filter(
      (hit) => hit.sentence === sentence && (hit.rule === id || hit.threat !== 'sensitive_data'),
    );
    if (same.length === 0) break;
    edits.push(...same.map(({ rule }) => excepting(rule, { sentence })));
  }
  if (edits.length === 0) throw new Problem(`With today's rules, ${id} does not hit this sentence.`);
  await saveNow(all, `This sentence now passes: “${sentence}”`);
}

/** Takes an exception out of these rules. Without one, it switches them on again. */
export function removeException(ids: string[], exception?: Exception): Promise<void> {
  const edits = ids.map((id) =>
    exception
      ? editRule(id, (text, rule) => withExceptions(text, id, others(rule, exception), shippedRule(id)))
      : switching(id, true),
  );
  return saveNow(
    (text) => edits.reduce((so, edit) => edit(so), text),
    `The exception is removed from ${ids.join(', ')}.`,
  );
}
