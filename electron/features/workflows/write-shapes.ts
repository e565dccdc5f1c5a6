import { z } from 'zod';
import type { Commit } from '../../../shared/events/effect.ts';
import type { AllowedWrite } from '../../../shared/settings/workflow.ts';
import { jsonAs } from '../../../shared/text/parse-input.ts';
import { percentDecoded, webUrl } from '../../../shared/text/site.ts';

export type Shape = Omit<AllowedWrite, 'count'>;

/** Fields whose value says what a request does. */
const OPERATION = /^(_?method|_?action|op|operation|operationName|cmd|command|do|intent|msg_type)$/i;
const ID = /^(?:\d+|(?=.*\d)[\da-f-]{8,}|(?=.*\d)[\w-]{20,})$/i;
/** How apps number a name that is taken: `New note 2`, `Copy (3)`, `Untitled1.txt`. */
const COUNTER = / \(?\d+\)?(?=\W*$|\.\w+$)|(?<=\p{L})\d+(?=\.\w+$)/u;

const essence = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

function pairsIn({ url, data = '', action }: Commit): [string, unknown][] {
  if (action !== 'form' && action !== 'request') return [];
  const json = jsonAs(z.union([z.record(z.string(), z.unknown()), z.array(z.unknown())]), data);
  const objects = [json ?? []].flat().filter((item) => typeof item === 'object' && item !== null);
  const lines = json ? [] : [...data.matchAll(/^([\w.[\]$:-]{1,80})=(.*)$/gm)];
  return [
    ...(webUrl(url)?.searchParams ?? []),
    ...objects.flatMap((object) => Object.entries(object)),
    ...lines.map(([, name = '', value]): [string, unknown] => [name, value]),
  ];
}

/**
 * What stays the same when a write is made again with other values. Ids, and segments made of the run's own values,
 * become `*`; `typed` holds those values.
 */
export function shapeOf(write: Commit, typed: string[]): Shape {
  const url = webUrl(write.url.replace(/^ws/, 'http').replace(/^blob:/, ''));
  const words = typed.map(essence).filter(Boolean);
  const isOwn = (segment: string): boolean =>
    words.some((value) => ` ${essence(percentDecoded(segment))} `.includes(` ${value} `));
  const segments = url?.pathname.split('/').map((segment) => (ID.test(segment) || isOwn(segment) ? '*' : segment));
  // The lines of a typed text can read like fields.
  const fields = pairsIn(write)
    .filter(([name]) => !typed.some((value) => value.includes(`\n${name}=`)))
    .map(([name, value]) =>
      OPERATION.test(name) && typeof value === 'string' ? `${name}=${value.slice(0, 80)}` : name.replace(/\d+/g, '#'),
    );
  const operations = write.signs?.operations.filter((name) => !words.includes(essence(name))) ?? [];
  const isRequest = write.action === 'form' || write.action === 'request';
  return {
    action: write.action,
    ...(write.write && { kind: write.write }),
    ...(write.method && { method: write.method }),
    origin: url?.origin ?? '',
    path: isRequest ? (segments?.join('/') ?? '') : '',
    fields: [...new Set([...fields, ...operations.map((name) => `operation=${name}`)])].sort(),
  };
}

/** It stores one thing under one name, however often it is sent. Its kind is only that of whatever was clicked last. */
const isFixedPut = ({ method, path }: Shape): boolean => method === 'PUT' && !path.split('/').includes('*');

const uncounted = (segment = ''): string => percentDecoded(segment).replace(COUNTER, '');

/** Whether a write is one that the shape allows. It may lack a field, as a form does a box that is not ticked. */
export function fits(write: Commit, allowed: Shape, typed: string[]): boolean {
  const sent = shapeOf(write, typed);
  const path = sent.path && webUrl(write.url.replace(/^ws/, 'http'))?.pathname;
  const [wanted, found] = [allowed.path.split('/'), (path ?? '').split('/')];
  const general = sent.path.split('/');
  const isLike = (segment: string, index: number): boolean =>
    segment === found[index] ||
    // A `*` takes an id or one of the run's values, never another word such as `delete`.
    (segment === '*' && general[index] === '*') ||
    (index === wanted.length - 1 && uncounted(segment) === uncounted(found[index]));
  return (
    (['action', 'method', 'origin'] as const).every((key) => sent[key] === allowed[key]) &&
    (!allowed.kind || sent.kind === allowed.kind || isFixedPut(allowed)) &&
    wanted.length === found.length &&
    wanted.every(isLike) &&
    sent.fields.every((field) => allowed.fields.includes(field)) &&
    allowed.fields.every((field) => !field.includes('=') || sent.fields.includes(field))
  );
}

/** A PUT that is sent again to the same address does no more than the first, so it counts once. */
export const countOf = (writes: Commit[]): number =>
  new Set(writes.map((write) => (write.method === 'PUT' ? write.url : write))).size;

/** The shapes of the writes that were sent, each with its count, in the order of the last use that counted. */
export function shapesOf(writes: Commit[], typed: string[]): AllowedWrite[] {
  const groups = Map.groupBy(writes, (write) => {
    const shape = shapeOf(write, typed);
    const fields = shape.fields.filter((field) => field.includes('='));
    return JSON.stringify({ ...shape, fields, ...(isFixedPut(shape) && { kind: undefined }) });
  });
  const placeOf = (group: Commit[]): number =>
    writes.findLastIndex((write) => write === (countOf(group) === 1 ? group[0] : group.at(-1)));
  return [...groups.values()]
    .sort((a, b) => placeOf(a) - placeOf(b))
    .flatMap((group) => {
      const shapes = group.map((write) => shapeOf(write, typed));
      const fields = [...new Set(shapes.flatMap((shape) => shape.fields))].sort();
      return shapes[0] ? { ...shapes[0], fields, count: countOf(group) } : [];
    });
}
