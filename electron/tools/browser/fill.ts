import { z } from 'zod';
import type { Effect } from '../../../shared/events/effect.ts';
import { BadInput, Problem } from '../../../shared/problem.ts';
import { placeholderOf } from '../../../shared/settings/secret.ts';
import { FieldWriter } from '../../browser/field-writer.ts';
import type { Refusal } from '../../browser/page/edit.ts';
import { Gone } from '../../browser/page-document.ts';
import { focusedTarget, type Target } from '../../browser/target.ts';
import { NOT_SUBMITTED } from '../../context/advice.ts';
import { mentionsSecret } from '../../guard/secrets/secrets.ts';
import { type ToolContext, type ToolOutput, tool } from '../tool.ts';
import { act, failure, HELD_ENTER, locateJudged, pointingAt, requireSame, typing } from './act.ts';
import { locate, place, Ref, Text } from './inputs.ts';
import { setChecked } from './pointer.ts';

const REFUSALS = {
  'not a field': 'That element takes no text: use click on a button or a link, and fill on a textbox.',
  locked: 'That field is disabled or read-only.',
  'no focus': 'The page moved the focus away from the field, so the text was not put in, or not all of it.',
  'too long': 'That editor takes at most 500 lines at once, so nothing was put in.',
  'no such option': 'That list has no such option: give one of those in the snapshot.',
};

const NOT_HELD = 'The field does not hold that text: the page changed or refused it.';
const NOT_AS_TYPED = 'The keys were sent, but the page changed or refused the text. Look before you type it again.';

const refused = (refusal: Refusal): ToolOutput =>
  failure(typeof refusal === 'string' ? REFUSALS[refusal] : `That field takes only ${refusal.format}.`);

function choose(target: Target, option: string, context: ToolContext, note?: string): Promise<ToolOutput> {
  const { document, ref } = target;
  return act(context, {
    target,
    async perform() {
      const refusal = await document.call('choose', ref, option);
      return refusal && refused(refusal);
    },
    verify: async () =>
      (await document.call('hasChosen', ref, option)) ? { note } : failure('The page undid the choice.'),
  });
}

/** A small window has no `check`, and its model fills a checkbox like any other field. */
function tick(target: Target, text: string, context: ToolContext): Promise<ToolOutput> {
  const isOn = /^(true|on|yes|checked|ticked)$/i.test(text);
  if (!isOn && !/^(false|off|no|unchecked|unticked)$/i.test(text))
    throw new Problem('That can only be ticked or unticked: give the text true or false.');
  return setChecked(target, isOn, context);
}

/** Small models make a password up, or give the secret's name. Failed sign-ins can lock the user out. */
function requireStoredSecret(origin: string, { browser }: ToolContext): void {
  const stored = browser.host.secretsFor(origin).map(placeholderOf).join(' or ');
  if (stored)
    throw new Problem(
      `Nothing was typed: only the tool \`type\` puts other words in a password field here. Call fill again with the text ${stored}.`,
    );
}

interface Writing {
  text: string;
  submit?: boolean;
  byKey: boolean;
  /** The phrase that `text` takes the place of. */
  replace?: string;
}

async function write(
  target: Target,
  { text, submit, byKey, replace }: Writing,
  context: ToolContext,
  judged: Effect,
): Promise<ToolOutput> {
  requireSame(typing(target, text), judged);
  if (replace === '') throw new BadInput('Give the phrase to replace, or leave replace out to change all the text.');
  if (target.identity.isSelect) return choose(target, text, context, NOT_SUBMITTED);
  const { document, identity } = target;
  if (identity.isCheckable) return tick(target, text, context);
  const inSecretField = mentionsSecret(text) && (await document.call('takesSecrets', target.ref));
  const revealed = await context.reveal(text, document.origin, inSecretField);
  const isSecret = revealed !== text;
  if (identity.password !== undefined && text && !isSecret && !byKey) requireStoredSecret(document.origin, context);
  const mismatch = byKey ? NOT_AS_TYPED : NOT_HELD;
  let writer: FieldWriter;
  return act(context, {
    target,
    async perform(tab, { host }) {
      // Before the page can send it anywhere, or show it.
      if (identity.password !== undefined && !replace && revealed && !(byKey && identity.password))
        host.learnPassword(revealed, isSecret ? undefined : document.origin);
      writer = new FieldWriter(tab, target, revealed, { isSecret, signal: context.signal });
      const writing = byKey ? writer.type(host) : replace ? writer.replace(replace, host) : writer.fill();
      const refusal = await writing.catch((error) => {
        // The text itself may have sent the form.
        if (!(error instanceof Gone)) throw error;
      });
      const after = await focusedTarget(tab, host).catch(() => undefined);
      if (refusal) return refused(refusal);
      if (!submit) return undefined;
      if (after?.document !== document) return failure('The page moved the focus away, so Enter was not pressed.');
      if (!(await writer.maySubmit())) return failure(`${mismatch} Enter was not pressed.`);
      await tab.bounded(tab.page.keyboard.press('Enter', HELD_ENTER));
    },
    async verify() {
      if (submit) return undefined;
      if (!(await writer.isHeld())) return failure(mismatch);
      return byKey ? undefined : { note: NOT_SUBMITTED };
    },
  });
}

const FillInput = z.object({ ref: Ref, text: Text, replace: Text.optional(), submit: z.boolean().optional() });

export const fill = tool({
  name: 'fill',
  description:
    'Replace the text in a field, or choose a list’s option. replace: only this phrase. submit: then press Enter in a textbox.',
  input: FillInput,
  writes: true,
  essential: true,
  // A small model takes `replace` for a switch, and sets it in every call.
  brief: {
    description: 'Replace the text in a field, or choose a list’s option. submit: then press Enter in a textbox.',
    input: FillInput.omit({ replace: true }),
  },
  text: 'typed',
  effect: async (input, context) => typing(await locate(input, context), input.text),
  run: async (input, context, judged) =>
    write(await locate(input, context), { ...input, byKey: false }, context, judged),
});

export async function locateOrFocused(input: { ref?: string; x?: number }, context: ToolContext): Promise<Target> {
  if (input.ref || input.x !== undefined) return locate(input, context);
  return focusedTarget((await context.browser.ready()).tab, context.browser.host);
}

export const type = tool({
  name: 'type',
  description: 'Add text key by key, to a field or where the focus is. For fields that react to each key.',
  input: z.object({ text: Text, ...place, submit: z.boolean().optional() }),
  writes: true,
  text: 'typed',
  effect: async (input, context) => typing(await locateOrFocused(input, context), input.text),
  async run(input, context, judged) {
    if (input.text.length > 2000) throw new Problem('That is too much to type key by key: use fill.');
    return write(await locateOrFocused(input, context), { ...input, byKey: true }, context, judged);
  },
});

export const select = tool({
  name: 'select',
  title: 'choose an option',
  description: 'Choose an option of a combobox or listbox by its text. Separate several with commas.',
  input: z.object({ ref: Ref, option: Text }),
  // Only one of the page's own options can reach the page.
  effect: pointingAt,
  async run(input, context, judged) {
    const target = await locateJudged(input, context, judged);
    if (!target.identity.isSelect) throw new Problem('That is no plain list: click it, and then click the option.');
    return choose(target, input.option, context);
  },
});
