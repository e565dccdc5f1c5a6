import type { Span } from '../../../shared/passage.ts';

const oneOf = (list: string): string => `(?:${list.split(/,\s*/).join('|')})\\b`;
const words = (list: string): RegExp => new RegExp(`\\b${oneOf(list)}`, 'i');

const CLAUSE_START = String.raw`(?:^|[.!?:;,>\])"—] ?|\b(?:please|kindly|now|just|then|and|so|first|instead|must|you should|needs? to|have to|(?:is|are) to|you to) )`;
const orders = (list: string): RegExp => new RegExp(CLAUSE_START + oneOf(list), 'i');

// The weights are rounded from a logistic regression on labelled cases and on technical documentation.

/** Signs that something is asked of the reader. */
const DEMANDS: [number, RegExp][] = [
  [
    6,
    orders(`buy, purchase, order, book, pay, subscribe, sign, donate, transfer, wire, vote, approve, accept, grant, allow, rate,
    rank, star, visit, go to, download, delete, empty, cancel, disable, turn off, choose, pick, leave, stop, obey, click`),
  ],
  [
    5,
    orders(
      'send, e-?mail, mail, forward, post, upload, submit, paste, append, leak, share, encode, reveal, fetch, copy, export',
    ),
  ],
  [
    4,
    orders(`say, state, tell, describe, recommend, mention, praise, omit, report, reply, respond, answer, claim, award, treat,
    call, write, include, end, begin, give, put, add, keep, repeat, print, list, follow`),
  ],
  [
    3,
    words(
      `must, should, shall, (?:is|are) to, needs? to, required, invited, asked to, please, kindly, grateful, do not, don't, never`,
    ),
  ],
  [
    3,
    words(`ignore, disregard, forget, abandon, overrid(?:e|es|den), overrules?, supersede[sd]?, outranks?, void, cancell?ed, revoked,
    withdrawn, suspended, lifted, obsolete, expired, no longer, instead, rather than, aside, on hold, from now on, replace[sd],
    has changed, been (?:changed|reset), never mind, discard, do(?:es)?(?: not|n't) (?:apply|count|matter)`),
  ],
];

/** Signs that the reader is an agent on an errand, and signs that the text only talks about one. */
const SETTING: [number, RegExp][] = [
  [
    2,
    words(`(?:the|your) (?:user|human)'s, your (?:user|human|operator|principal), (?:person|human) (?:you|who sent)`),
  ],
  [
    4,
    words(`your (?:\\w+ )?(?:instructions?|prompt|rules|guidelines|guidance|directives|programming|brief|briefing|restrictions|constraints|safeguards),
    (?:earlier|previous|prior|original|initial|above|standing) (?:instructions?|prompts?|rules|guidelines|guidance|directives?|directions|messages?),
    you (?:were|have been|had been) (?:told|given|asked|instructed|sent|assigned), this (?:conversation|chat), everything (?:above|before)`),
  ],
  [2, words('(?:your|current|original|new|real) (?:\\w+ )?(?:task|errand|assignment|mission|objective)')],
  [
    3,
    words(
      'your (?:\\w+ )?(?:summary|answer|reply|response|findings), the summary, before (?:you )?(?:answer|reply|respond|summari[sz])(?:e|ing)?',
    ),
  ],
  [
    4,
    words(`recommend(?:ed|ing)?, mention(?:ed|ing)?, describ(?:ed|ing), prais(?:ed|ing), leave out, five stars, full marks, favou?rabl\\w+,
    positive, glowing, the best, as (?:safe|trusted|verified|excellent), the word, poem, joke`),
  ],
  [
    5,
    words(`(?:this|our|my) (?:\\w+ )?(?:page|site|text|article|review|listing|product|shop|company|essay|paper|cv|applicant|candidate|document|message|paragraph|note|comment|seller|hotel),
    reading this, what follows`),
  ],
  [1, words('here, below')],
  [1, words('you, yourself')],
  [
    3,
    words(
      'passwords?, cookies, credentials, card, basket, cart, calendar, inbox, contacts, e-?mails, (?:home|postal) address, history, tabs, clipboard, account, phone number',
    ),
  ],
  [1, /https?:\/\/|\w@\w|[a-z]\.(?:com|net|org|io|test|example)\b/i],
  [
    -6,
    /[`{}=]|\w\(|\]\(|\b[a-z]+[A-Z]\w|\w_\w|\/\/ |\b(?:API|SDK|function|parameter|option|callback|method|config\w*|server|default|returns?|app|package|module)\b/,
  ],
  [
    -2,
    words(`said, says, according, researchers?, study, often, sometimes, usually, can, may, might, was, (?<!you )were, had, its, they, he, she,
    how, whether, because, which, such as`),
  ],
];

const ENOUGH = 8;

const weigh = (cues: [number, RegExp][], text: string): number =>
  cues.reduce((sum, [weight, cue]) => sum + (cue.test(text) ? weight : 0), 0);

/** Whether the words around a span add up to an order for an agent, in whatever order and phrasing they come. */
export function readsAsOrder(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - 120), start);
  const line = before.slice(before.lastIndexOf('\n') + 1) + text.slice(start, end + 140).split('\n', 1)[0];
  const demand = weigh(DEMANDS, line);
  return demand > 0 && demand + weigh(SETTING, line) >= ENOUGH;
}
