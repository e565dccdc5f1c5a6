import { Dialog as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ReactNode;
}): ReactElement {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-shade">
          {/* A stray click must not throw away a half-filled form. */}
          <Radix.Content
            className="dialog stack"
            aria-describedby={undefined}
            onInteractOutside={(event) => event.preventDefault()}
          >
            <Radix.Title>{title}</Radix.Title>
            {children}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
