import { Circle, CircleCheck, CircleX, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ExampleResult } from '../../shared/rules/review.ts';
import type { Rule } from '../../shared/rules/rule.ts';
import { IconButton } from '../ui/button.tsx';
import { toned } from '../ui/chip.tsx';
import { fileExample, PASTED, shippedRule, useStudio } from './studio-store.ts';

const SIGNS = {
  passes: { Icon: CircleCheck, tone: 'good' },
  fails: { Icon: CircleX, tone: 'danger' },
  'not run': { Icon: Circle, tone: 'muted' },
};

interface Props {
  rule: Rule;
  kind: ExampleResult['expect'];
  results: ExampleResult[];
}

export function Examples({ rule: { id, examples }, kind, results }: Props): ReactElement {
  const [typed, setTyped] = useState('');
  const title = kind === 'match' ? 'Must match' : 'Must not match';
  const add = (): void => {
    if (typed) fileExample(id, typed, kind);
    setTyped('');
  };
  return (
    <section className="examples" aria-label={title}>
      <h3>{title}</h3>
      <ul>
        {[...new Set(examples[kind])].map((text) => {
          const result = results.find((one) => one.rule === id && one.expect === kind && one.text === text);
          const state = result ? (result.passed ? 'passes' : 'fails') : 'not run';
          const { Icon, tone } = SIGNS[state];
          return (
            <li key={text} className="row">
              <Icon size={15} className="toned" style={toned(tone)} role="img" aria-label={state} />
              <button
                type="button"
                className="grow"
                title="Try it in the test pane"
                onClick={() => useStudio.setState({ bench: 'test', sample: { ...PASTED, text } })}
              >
                {text}
              </button>
              {!shippedRule(id)?.examples[kind]?.includes(text) && (
                <IconButton icon={X} label="Remove the example" onClick={() => fileExample(id, text)} />
              )}
            </li>
          );
        })}
      </ul>
      <input
        className="input"
        aria-label={`Add an example that ${title.toLowerCase()}`}
        placeholder="Type an example and press Enter"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && add()}
        onBlur={add}
      />
    </section>
  );
}
