import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Button } from './button.tsx';
import { toned } from './chip.tsx';

const ICONS = { muted: Info, good: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: keyof typeof ICONS;
  className?: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = 'muted', className = '', action, children }: NoticeProps): ReactElement {
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${className}`} style={toned(tone)} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon size={15} />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

export function RetryNotice({ onRetry, children }: { onRetry(): void; children: ReactNode }): ReactElement {
  return (
    <Notice tone="danger" action={<Button onClick={onRetry}>Try again</Button>}>
      {children}
    </Notice>
  );
}
