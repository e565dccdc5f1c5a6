import type { ReactElement, ReactNode } from 'react';
import { Group, Separator, useDefaultLayout } from 'react-resizable-panels';

export { Panel as Pane } from 'react-resizable-panels';

/** Panes that resize, and remember their sizes under `id`. */
export function Panes({
  id,
  vertical,
  children,
}: {
  id: string;
  vertical?: boolean;
  children: ReactNode;
}): ReactElement {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id, storage: localStorage });
  return (
    <Group
      orientation={vertical ? 'vertical' : 'horizontal'}
      defaultLayout={defaultLayout}
      onLayoutChanged={onLayoutChanged}
    >
      {children}
    </Group>
  );
}

export const Divider = (): ReactElement => <Separator className="separator" aria-label="Resize" />;
