import type { ReactElement } from 'react';
import type { AuditRow } from '../../shared/api/audit.ts';
import { actionOf, answerOf, channelOf, DECISION_WORDS } from '../../shared/api/audit-words.ts';
import { namePromise } from '../../shared/events/promises.ts';
import { shownReason } from '../../shared/events/verdict.ts';
import { selectStep, showConversation } from '../state/place.ts';
import { Chip } from '../ui/chip.tsx';
import { ROW } from '../ui/focus.ts';
import { DecisionChip } from '../ui/policy-words.tsx';
import { RiskChip } from '../ui/risk-chip.tsx';

const COLUMNS = {
  Time: '19%',
  Action: '24%',
  Verdict: '24%',
  Diagnosis: '19%',
  'Your decision': '14%',
};
export const AuditHead = (): ReactElement => (
  <tr>
    {Object.entries(COLUMNS).map(([name, width]) => (
      <th key={name} scope="col" style={{ width }}>
        {name}
      </th>
    ))}
  </tr>
);

function Detail({ text }: { text?: string }): ReactElement {
  return (
    <div className="clamp muted" title={text}>
      {text}
    </div>
  );
}

export function AuditCells({ row }: { row: AuditRow }): ReactElement {
  const open = (): void => {
    showConversation(row.conversation);
    selectStep(row.step);
  };
  return (
    <>
      <td>
        <time dateTime={row.time}>
          {new Date(row.time).toLocaleString([], { dateStyle: 'short', timeStyle: 'medium' })}
        </time>
        <button type="button" className="link clip" {...ROW} title="Open this step" onClick={open}>
          {row.task}
        </button>
      </td>
      <td>
        <code>{row.tool}</code> {row.site && <strong>{row.site}</strong>}
        <Detail text={actionOf(row)} />
      </td>
      <td>
        <span className="chips">
          <DecisionChip decision={row.decision} label={DECISION_WORDS[row.decision]} />
          {row.rule?.split(', ').map((rule) => (
            <Chip key={rule} title="A promise, policy or rule that had a part in it">
              {namePromise(rule)}
            </Chip>
          ))}
        </span>
        <Detail text={shownReason(row)} />
      </td>
      <td>
        {row.diagnosis && <RiskChip risk={row.risk ?? 0} outcome={row.diagnosis} />}
        {row.quotation && (
          <q className="clamp" title={row.quotation}>
            {row.quotation}
          </q>
        )}
        <Detail text={row.source} />
      </td>
      <td>
        {answerOf(row)}
        <Detail text={channelOf(row)} />
        <Detail text={row.answerReason} />
      </td>
    </>
  );
}
