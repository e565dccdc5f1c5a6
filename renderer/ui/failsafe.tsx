import { CircleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { messageOf } from '../../shared/problem.ts';
import { Button } from './button.tsx';
import { EmptyState } from './empty-state.tsx';

/** Keeps a view that breaks from blanking the window. React offers this only to classes. */
export class Failsafe extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.failure === undefined) return this.props.children;
    const retry = <Button onClick={() => this.setState({ failure: undefined })}>Try again</Button>;
    return (
      <EmptyState icon={CircleAlert} title="This view failed" action={retry}>
        Nothing is lost, and running tasks go on. ({this.state.failure})
      </EmptyState>
    );
  }
}
