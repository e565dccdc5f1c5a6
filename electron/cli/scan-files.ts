import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Source } from '../../shared/events/passage.ts';
import { BadInput, messageOf } from '../../shared/problem.ts';
import { type Classified, DEFAULT_MODEL, type DownloadProgress } from '../../shared/rules/classifier.ts';
import { type RuleSet, RuleSettings } from '../../shared/rules/rule.ts';
import type { ScanResult } from '../../shared/rules/scan-result.ts';
import { counted } from '../../shared/text/counted.ts';
import { typedUrl } from '../../shared/text/site.ts';
import { textOfFile } from '../../shared/text/text-encoding.ts';
import { Engine } from '../guard/scan/rules/engine.ts';
import { countBefore } from '../guard/scan/rules/mapped-text.ts';
import { RuleBook } from '../services/rule-book.ts';
import { openHome } from '../store/home.ts';
import { readBytes } from '../store/read-file.ts';
import { policyInForce, readTable } from './rule-source.ts';

/** Readies the model given, else the one chosen in the app. No step waits here, so a text gets all the time it needs. */
async function openClassifier(given?: string): Promise<(text: string) => Promise<Classified>> {
  const home = openHome();
  const book = new RuleBook(home);
  const folder = given && (existsSync(given) || given.startsWith('.')) && resolve(given);
  const model = folder || given || book.state().policy.settings.classifierModel || DEFAULT_MODEL;
  let last = '';
  const onProgress = ({ file, done, total }: DownloadProgress): void => {
    const line = `Downloading ${model}, ${file}${total ? `: ${Math.floor((4 * done) / total) * 25}%` : ''}`;
    if (line !== last) console.error(line);
    last = line;
  };
  const { userFetch } = await import('../services/user-fetch.ts');
  await book.classifier.prepare(model, { fetch: userFetch(home), onProgress }).catch((error) => {
    throw new BadInput(messageOf(error));
  });
  return (text) => book.classifier.classify(model, text);
}

interface Options {
  strict?: boolean;
  rules?: string;
  purifier?: RuleSettings['purifier'];
  classifier?: boolean;
  classifierModel?: string;
  site?: string;
  json?: boolean;
}

function readInput(file: string): string {
  const bytes = readBytes(file, 'scanned');
  const text = textOfFile(bytes, file);
  // Offsets count a UTF-8 byte order mark, as readFileSync(file, 'utf8') does.
  return bytes.toString('utf8', 0, 3) === '\ufeff' ? `\ufeff${text}` : text;
}

/** Quotes a text so that it cannot steer the terminal, and so that invisible characters show. */
const quoted = (text: string): string =>
  JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text).replace(/[\p{Cc}\p{Cf}]/gu, '·');

function report(file: string, original: string, { findings, unchecked }: ScanResult, { rules }: RuleSet): string[] {
  const credentials = new Set(rules.flatMap(({ id, credential }) => (credential ? id : [])));
  // What a scan prints often ends up in a build's log.
  const shown = (rule: string, found: string): string =>
    quoted(credentials.has(rule) ? `${found.slice(0, Math.min(6, found.length / 4))}…` : found);
  const lineStarts = [0, ...Array.from(original.matchAll(/\n/g), ({ index }) => index + 1)];
  const place = (offset: number): string => {
    const line = countBefore(lineStarts, (start) => start > offset);
    return `${file}:${line}:${offset - (lineStarts[line - 1] ?? 0) + 1}`;
  };
  return [
    ...findings.map(
      ({ rule, threat, score, match: { start, end } }) =>
        `${place(start)}  ${rule}${score ? ` ${score.toFixed(2)}` : ''}  ${threat}  ${shown(rule, original.slice(start, end))}`,
    ),
    ...unchecked.map(({ rule, start }) => `${place(start)}  ${rule}  unchecked from here on`),
  ];
}

export async function scanFiles(files: string[], options: Options): Promise<void> {
  const origin = options.site && typedUrl(options.site)?.origin;
  if (options.site && !origin) throw new BadInput(`--site takes an origin such as https://shop.example.`);
  const set = options.rules === undefined ? policyInForce().set : readTable(options.rules).set;
  // The app's switches do not count here: the same flags give the same result on any machine.
  const policy = { set, settings: RuleSettings.parse({ strict: options.strict, purifier: options.purifier }) };
  const classify =
    options.classifier || options.classifierModel ? await openClassifier(options.classifierModel) : undefined;
  const engine = new Engine();
  const results = [];
  for (const file of files) {
    const original = readInput(file);
    const source: Source = origin ? { kind: 'site', name: origin } : { kind: 'file', name: file };
    const result = await engine.scan(policy, original, { zone: 'untrusted', source }, await classify?.(original));
    for (const { kind, reason } of result.marks)
      if (kind === 'unchecked') console.error(`chaperone: ${file}: ${reason}.`);
    if (!options.json) for (const line of report(file, original, result, set)) console.log(line);
    const { text, safe, findings, unchecked } = result;
    results.push({ file, text, safe, findings, unchecked });
  }
  await engine.close();

  const count = results.reduce((sum, { findings }) => sum + findings.length, 0);
  if (options.json) console.log(JSON.stringify(results, null, 2));
  else console.error(`${counted(count, 'finding')} in ${counted(files.length, 'file')}.`);
  if (count > 0 || results.some(({ unchecked }) => unchecked.length > 0)) process.exitCode = 1;
}
