import type { ComponentProps, ReactElement } from 'react';

/** A scrolling area that can take the focus, so that the keyboard can scroll it even if it holds no control. */
export function Scroller({ className = '', ...rest }: ComponentProps<'div'>): ReactElement {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
  return <div className={`scroll ${className}`} tabIndex={0} {...rest} />;
}
