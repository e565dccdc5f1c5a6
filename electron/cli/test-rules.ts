import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { BadInput, messageOf } from '../../shared/problem.ts';
import type { ExampleResult } from '../../shared/rules/review.ts';
import { counted } from '../../shared/text/counted.ts';
import { Engine } from '../guard/scan/rules/engine.ts';
import { review } from '../guard/scan/rules/review.ts';
import { policyInForce, readTable } from './rule-source.ts';

const NO_EXAMPLES = 'The table has no examples, so nothing was tested: give a rule "examples": {"match": [...]}.';

const titleOf = ({ expect, text }: ExampleResult): string =>
  `${expect === 'match' ? 'must match' : 'must not match'} ${JSON.stringify(text)}`;

const faultOf = ({ outcome }: ExampleResult): string =>
  ({ hit: 'it matched', miss: 'it did not match', unchecked: 'the rule ran too long' })[outcome];

// XML 1.0 has no way to write most control characters.
const xml = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '\ufffd').replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

interface Case {
  rule: string;
  title: string;
  fault: string;
}

function junit(suite: string, given: Case[]): string {
  const cases = [...given];
  if (cases.length === 0) cases.push({ rule: suite, title: 'has examples', fault: NO_EXAMPLES });
  const counts = `tests="${cases.length}" failures="${cases.filter(({ fault }) => fault).length}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${counts}>`,
    `  <testsuite name="${xml(suite)}" ${counts}>`,
    ...cases.map(({ rule, title, fault }) => {
      const failure = fault && `<failure message="${xml(fault)}"/>`;
      return `    <testcase classname="${xml(rule)}" name="${xml(title)}">${failure}</testcase>`;
    }),
    '  </testsuite>',
    '</testsuites>',
  ].join('\n');
}

function writeReport(path: string, report: string): void {
  try {
    // In `rules test --junit table.json`, the table stands where the report's name does.
    if (statSync(path, { throwIfNoEntry: false })?.isFile() && /^\s*[^\s<]/.test(readFileSync(path, 'utf8'))) {
      throw new Error('it holds something other than a report. To test a table, name it before --junit');
    }
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${report}\n`);
  } catch (error) {
    throw new BadInput(`Cannot write ${path}: ${messageOf(error)}.`);
  }
}

export async function testRules(
  file: string | undefined,
  options: { junit?: string | true; json?: boolean },
): Promise<void> {
  if (options.junit === true && options.json) throw new BadInput('With --json, give --junit a file to write to.');
  const read = file === undefined ? undefined : readTable(file);
  const [set, skipped] = [read?.set ?? policyInForce().set, read?.skipped];
  const ids = (read?.table ?? set).rules.map(({ id }) => id);
  const engine = new Engine();
  const { examples, warnings } = await review(engine, set, ids);
  await engine.close();

  const failed = examples.filter(({ passed }) => !passed);
  // A gitleaks table has no place for examples, so its test is that its rules load.
  const cases: Case[] = skipped
    ? ids.map((rule) => ({ rule, title: 'loads', fault: '' }))
    : examples.map((one) => ({ rule: one.rule, title: titleOf(one), fault: one.passed ? '' : faultOf(one) }));
  const passed = cases.length > 0 && failed.length === 0;
  const report = junit(file ?? 'rules in force', cases);
  if (typeof options.junit === 'string') writeReport(options.junit, report);
  if (options.junit === true) console.log(report);
  if (options.json) console.log(JSON.stringify({ passed, examples, warnings, skipped }, null, 2));

  const say = options.json || options.junit === true ? console.error : console.log;
  for (const { rule, message } of warnings) say(`warning  ${rule}: ${message}`);
  for (const one of failed) say(`FAIL  ${one.rule}: ${titleOf(one)}, but ${faultOf(one)}`);
  if (skipped)
    say(`${counted(ids.length, 'rule')} loaded, ${skipped.length} skipped. A gitleaks table has no examples.`);
  else say(examples.length === 0 ? NO_EXAMPLES : `${counted(examples.length, 'example')}, ${failed.length} failed.`);
  if (!passed) process.exitCode = 1;
}
