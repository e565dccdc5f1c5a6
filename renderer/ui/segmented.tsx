import { ToggleGroup } from 'radix-ui';
import type { ReactElement } from 'react';

interface SegmentedProps<Value extends string> {
  label: string;
  value: Value;
  options: Partial<Record<NoInfer<Value>, string>>;
  onChange(value: NoInfer<Value>): void;
}

export function Segmented<Value extends string>({
  label,
  value,
  options,
  onChange,
}: SegmentedProps<Value>): ReactElement {
  return (
    <ToggleGroup.Root
      type="single"
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(chosen) => chosen && onChange(chosen as Value)}
    >
      {(Object.keys(options) as Value[]).map((option) => (
        <ToggleGroup.Item key={option} value={option}>
          {options[option]}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
