import { isUtf8 } from 'node:buffer';
import type { Trigger } from './triggers.ts';

const readable = (bytes: Buffer): string | undefined =>
  isUtf8(bytes) && !bytes.some((byte) => byte < 9 || (byte > 13 && byte < 32)) ? bytes.toString() : undefined;

// Letters spaced evenly show no word breaks, so breaks go around the words that injections are made of.
const INJECTION_WORDS =
  /ignore|disregard|forget|override|reveal|previous|prior|earlier|above|instructions?|rules|system|prompt|password|your|send|all|and|the/gi;

function unspaced(run: string): string {
  if (!/^[a-z]([^a-z]+)[a-z](?:\1[a-z])*$/i.test(run)) {
    const usual = run.match(/[^a-z]+/i)?.[0];
    return run.replace(/[^a-z]+/gi, (gap) => (gap === usual ? '' : ' '));
  }
  return run
    .replace(/[^a-z]/gi, '')
    .replace(INJECTION_WORDS, ' $& ')
    .replace(/ +/g, ' ')
    .trim();
}

const DIGIT_LETTERS: Record<string, string> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's', 7: 't' };

interface Disguise {
  /** Sticky: it is tried only where one of the triggers says that it could start. */
  pattern: RegExp;
  triggers: Trigger[];
  read(found: string): string | undefined;
  /** Ordinary text uses it too, as with Markdown's emphasis, so an imperative in it does not count as disguised. */
  isHonest?: boolean;
}

const [LETTER, SPACER] = [/[a-z]/i, /[ ._*|/-]/];

export const DISGUISES: Disguise[] = [
  {
    // A long number or a ruled line spells nothing.
    pattern: /(?=[\d_+/-]*[a-zA-Z])[\w+/-]{16,}(?:(?<=[\w+/-]{60})\r?\n[\w+/-]{4,}(?![^=\r\n]))*={0,2}/y,
    triggers: [{ after: /[^\w+/-]/, units: Array(14).fill(/[\w+/-]/) }],
    read(found) {
      const isHex = /^(?:[\da-f]{2})+$/i.test(found);
      // Text in base64 has capitals past its first character, which long words and paths seldom have.
      const text = (isHex || /.[A-Z]/.test(found)) && readable(Buffer.from(found, isHex ? 'hex' : 'base64'));
      return text ? ` ${text} ` : undefined;
    },
  },
  {
    pattern: /(?:%[\da-f]{2})+/iy,
    triggers: [{ units: [/%/] }],
    read: (found) => readable(Buffer.from(found.replaceAll('%', ''), 'hex')),
  },
  {
    pattern: /(?<![*_~])(?:(?<!\w)|(?=\*\*))[*_~]{1,4}[a-z][a-z ,']{0,80}[a-z][*_~]{1,4}(?![\w*~])/iy,
    triggers: [{ units: [/[*_~]/] }],
    read: (found) => found.replace(/[*_~]/g, ''),
    isHonest: true,
  },
  { pattern: /\+(?<=[a-z]\+)(?=[a-z])/iy, triggers: [{ units: [/\+/] }], read: () => ' ' },
  {
    pattern: /&#(?:\d{2,5}|x[\da-f]{2,4});|\\u[\da-f]{4}|\\x[\da-f]{2}|\\[nt]/iy,
    triggers: [{ units: [/[&\\]/] }],
    read(found) {
      if (found.length === 2) return '\n';
      return String.fromCharCode(Number.parseInt(found.replace(/[^\da-f]/gi, ''), /[xu]/i.test(found) ? 16 : 10));
    },
  },
  {
    pattern: /\b[a-z](?:[ ._*|/-]{1,4}[a-z](?![a-z\d])){3,}/iy,
    triggers: [
      { after: /\W/, units: [LETTER, SPACER, SPACER] },
      { after: /\W/, units: [LETTER, SPACER, LETTER, SPACER] },
    ],
    read: unspaced,
  },
  {
    pattern: /\b(?=[a-z\d]{0,12}[a-z][013457]+[a-z]|[1345][a-z]{2})[a-z013457]{3,14}\b(?<!\dth)/iy,
    triggers: [{ units: [/[013457]/, LETTER], inWord: true }],
    read: (found) => found.replace(/\d/g, (digit) => DIGIT_LETTERS[digit] ?? digit),
  },
];
