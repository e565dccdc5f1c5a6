import type { LucideIcon } from 'lucide-react';
import type { CSSProperties, ReactElement, ReactNode } from 'react';

/** `tone` names a colour of the theme, such as 'danger' or 'zone-user'. */
export const toned = (tone: string): CSSProperties => ({ '--tone': `var(--${tone})` }) as CSSProperties;

interface ChipProps {
  tone?: string;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

export function Chip({ tone = 'muted', icon: Icon, title, children }: ChipProps): ReactElement {
  return (
    <span className="chip" style={toned(tone)} title={title}>
      {Icon && <Icon size={12} />}
      {children}
    </span>
  );
}
