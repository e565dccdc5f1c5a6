import { ListChecks } from 'lucide-react';
import type { ReactElement } from 'react';
import { EmptyState } from '../ui/empty-state.tsx';

export function RulesView(): ReactElement {
  return (
    <EmptyState icon={ListChecks} title="Rules">
      Your own rules go in rules/rules.json in the data folder. Their hits show in the inspector.
    </EmptyState>
  );
}
