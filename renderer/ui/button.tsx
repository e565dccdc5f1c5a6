import type { LucideIcon } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import type { ComponentProps, MouseEvent, ReactElement } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  kind?: 'plain' | 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
}

/** A double click is one press: its second half would start the thing again, or hit the button that took this one's place. */
function pressedOnce(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

export function Button({ kind = 'plain', icon: Icon, children, className = '', ...rest }: ButtonProps): ReactElement {
  // An icon alone, such as "next", is often pressed in quick succession.
  const onClickCapture = children ? pressedOnce : undefined;
  return (
    <button type="button" className={`button ${kind} ${className}`} onClickCapture={onClickCapture} {...rest}>
      {Icon && <Icon size={14} />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactElement {
  return (
    <Tooltip.Root disableHoverableContent>
      {/* No tooltip when the focus merely comes back from a dialog that the mouse opened. */}
      <Tooltip.Trigger asChild onFocus={(event) => event.target.matches(':focus-visible') || event.preventDefault()}>
        <Button kind="quiet" className="icon-only" aria-label={label} {...rest} />
      </Tooltip.Trigger>
      <Tooltip.Portal container={document.querySelector('main')}>
        <Tooltip.Content className="popup tooltip" sideOffset={4} collisionPadding={8}>
          {label}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
