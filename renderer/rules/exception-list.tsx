import { ShieldCheck, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Exception, Rule } from '../../shared/rules/rule.ts';
import { removeException } from '../state/exceptions.ts';
import { checkedOf, selectRule, shippedRule, useStudio } from '../state/rules.ts';
import { attempt } from '../state/toast.ts';
import { IconButton } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';

const describe = ({ sentence, site }: Exception): string =>
  sentence ? `“${sentence}”${site ? ` on ${site}` : ''}` : `Everything on ${site}`;

/** A sentence is excepted in every rule that hit it, so it is listed and removed as one. */
function Item({
  ids,
  exception,
  children,
}: {
  ids: string[];
  exception?: Exception;
  children?: ReactNode;
}): ReactElement {
  return (
    <li className="row">
      <div className="grow">
        {children}
        <div>{exception ? describe(exception) : 'The whole rule is switched off'}</div>
      </div>
      <IconButton icon={X} label="Remove the exception" onClick={() => attempt(removeException(ids, exception))} />
    </li>
  );
}

function useExceptions(): { key: string; ids: string[]; exception?: Exception }[] {
  const rules = useStudio((studio) => checkedOf(studio).loaded?.set.rules) ?? [];
  const all = rules.flatMap(({ id, enabled, exceptions = [] }) => {
    const isOff = !enabled && shippedRule(id)?.enabled !== false;
    return [...(isOff ? [undefined] : []), ...exceptions].map((exception) => ({ id, exception }));
  });
  const alike = Map.groupBy(all, ({ id, exception }) => JSON.stringify([exception?.sentence ?? [id], exception?.site]));
  return [...alike].map(([key, own]) => ({
    key,
    ids: [...new Set(own.map(({ id }) => id))],
    exception: own[0]?.exception,
  }));
}

export function RuleExceptions({ rule }: { rule: Rule }): ReactNode {
  const own = useExceptions().filter(({ ids, exception }) => exception && ids.includes(rule.id));
  if (own.length === 0) return null;
  return (
    <section className="examples" aria-label="Exceptions">
      <h2>Exceptions</h2>
      <ul>
        {own.map(({ key, ...item }) => (
          <Item key={key} {...item} />
        ))}
      </ul>
    </section>
  );
}

/** The exceptions of all rules, and the rules that the user switched off. */
export function AllExceptions(): ReactElement {
  const all = useExceptions();
  if (all.length === 0) {
    return (
      <EmptyState icon={ShieldCheck} title="No exceptions">
        On a hit, in the inspector or the test pane, one click lets its sentence or its site pass.
      </EmptyState>
    );
  }
  return (
    <div className="scroll trial">
      <ul className="hits" aria-label="All exceptions">
        {all.map(({ key, ids, exception }) => (
          <Item key={key} ids={ids} exception={exception}>
            <div className="wrapping">
              {ids.map((id) => (
                <button key={id} type="button" className="rule-link" onClick={() => selectRule(id)}>
                  {id}
                </button>
              ))}
            </div>
          </Item>
        ))}
      </ul>
    </div>
  );
}
