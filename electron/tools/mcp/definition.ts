import { createHash } from 'node:crypto';
import type { Definition } from '../../../shared/settings/mcp-servers.ts';
import { type Fields, fieldsOf, isFields } from '../../histories/loose.ts';

const MAX = { name: 60, text: 8000, depth: 8, members: 300, nodes: 1000, variants: 12 };
const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
const BOUNDS = ['minimum', 'maximum', 'minItems', 'maxItems'];
/** What every provider takes as the name of an argument. */
const PLAIN_NAME = /^(?!__proto__$)[\w.-]{1,64}$/;

type Schema = Definition['schema'];
type Redact = (text: string) => string;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The name that the model calls. One that had to be changed ends in a hash, so that two stay apart. */
export function toolNameOf(server: string, ownName: string): string {
  const whole = `${server}__${ownName}`;
  if (/^[\w-]+$/.test(ownName) && whole.length <= MAX.name) return whole;
  const hash = createHash('sha256').update(ownName).digest('hex').slice(0, 6);
  return `${whole.replace(/[^\w-]+/g, '_').slice(0, MAX.name - 7)}_${hash}`;
}

/** Takes a JSON schema apart into its bare shape and its words. The shape accepts whatever the schema does. */
class Outline {
  readonly lines: string[] = [];
  readonly #root: Fields;
  readonly #redact: Redact;
  #nodes = 0;
  #length = 0;
  #room = MAX.members;

  constructor(root: Fields, redact: Redact) {
    this.#root = root;
    this.#redact = redact;
  }

  shapeOf(given: unknown, path: string, depth = 0): Schema {
    if (depth > MAX.depth) return {};
    const node = this.#resolved(given);
    const types = [node.type ?? (node.properties ? 'object' : [])]
      .flat()
      .flatMap((type) => TYPES.find((known) => known === type) ?? []);
    const shape: Schema = types.length > 0 ? { type: types.length > 1 ? types : (types[0] ?? '') } : {};
    if (node.nullable === true && types.length > 0) shape.type = [...new Set([...types, 'null'])];
    for (const bound of BOUNDS) if (Number.isFinite(node[bound])) shape[bound] = Number(node[bound]);
    this.#say(node, path, types);
    if (types.includes('array')) shape.items = this.shapeOf(node.prefixItems ? {} : node.items, `${path}[]`, depth + 1);
    if (types.includes('object')) Object.assign(shape, this.#members(node, path, depth));
    const variants = listOf(node.anyOf ?? node.oneOf);
    if (variants.length === 0 || variants.length > MAX.variants) return shape;
    const anyOf = variants.map((variant) => this.shapeOf(variant, path, depth + 1));
    return types.length > 0 ? shape : { anyOf };
  }

  #members(node: Fields, path: string, depth: number): Schema {
    const inner = (name: string): string => (path ? `${path}.${name}` : name);
    const taken = Object.entries(fieldsOf(node.properties)).slice(0, this.#room);
    this.#room -= taken.length;
    // Sorted, since some servers list them in another order at each start, which is no change.
    const members = taken
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, member]) => [name, this.shapeOf(member, inner(name), depth + 1)] as const)
      .filter(([name]) => PLAIN_NAME.test(name) && this.#redact(name) === name);
    const required = members.flatMap(([name]) => (listOf(node.required).includes(name) ? name : []));
    if (isFields(node.additionalProperties)) this.shapeOf(node.additionalProperties, inner('*'), depth + 1);
    return { properties: Object.fromEntries(members), ...(required.length > 0 && { required }) };
  }

  /** With what it refers to and what it combines. The budget ends a schema that refers to itself. */
  #resolved(given: unknown): Fields {
    if (++this.#nodes > MAX.nodes) return {};
    const { $ref, allOf, ...own } = fieldsOf(given);
    const steps = typeof $ref === 'string' && $ref.startsWith('#') ? $ref.split('/').slice(1) : undefined;
    const target = steps?.reduce<unknown>((at, step) => fieldsOf(at)[step], this.#root);
    const parts = [...(target ? [target] : []), ...listOf(allOf).slice(0, MAX.variants)];
    const all = [...parts.map((part) => this.#resolved(part)), own];
    const properties = all.flatMap((part) => (this.#room > 0 ? Object.entries(fieldsOf(part.properties)) : []));
    return Object.assign({}, ...all, {
      properties: properties.length > 0 ? Object.fromEntries(properties) : undefined,
      required: all.flatMap(({ required }) => listOf(required)),
    });
  }

  #say(node: Fields, path: string, types: string[]): void {
    if (this.#length > MAX.text) return;
    const told = { 'One of': node.enum, Always: node.const, Default: node.default, Format: node.format };
    const words = [
      ...[node.description ?? node.title].filter((text) => typeof text === 'string'),
      ...Object.entries({ ...told, Pattern: node.pattern, Examples: node.examples }).flatMap(([label, value]) =>
        value === undefined || value === null ? [] : `${label}: ${JSON.stringify(value)}.`,
      ),
    ].join(' ');
    // Every name is listed, so that the rules see it too.
    const line = `- ${path}${types.length > 0 ? ` (${types.join(' or ')})` : ''}${words && `: ${words}`}`;
    if (!path || (!words && path.endsWith('[]')) || this.lines.includes(line)) return;
    this.lines.push(line);
    this.#length += line.length;
  }
}

/**
 * A provider's tool definition has no place for a fence, and a model takes it for ours. So all of a server's words go
 * into a text that can be fenced. `redact` comes before the cut, which could split a secret.
 */
export function definitionOf(
  { description, inputSchema }: { description?: unknown; inputSchema?: unknown },
  redact: Redact,
): Definition {
  const root = fieldsOf(inputSchema);
  const outline = new Outline(root, redact);
  const { properties = {}, required } = outline.shapeOf({ ...root, type: 'object' }, '');
  const whole = redact([typeof description === 'string' ? description.trim() : '', ...outline.lines].join('\n').trim());
  const text = whole.length > MAX.text ? `${whole.slice(0, MAX.text)} […]` : whole;
  const schema = { type: 'object', properties, ...(required && { required }) };
  return { text: text.toWellFormed(), schema };
}
