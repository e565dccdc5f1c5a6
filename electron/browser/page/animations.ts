/** Focus rings and shadows, which change nothing that a snapshot holds. */
const TRIM = /^(border-.*color|outline|(box|text)-shadow|text-decoration)/;
/** Colours can show or hide a text, but move nothing. Most buttons change theirs under the pointer. */
const COLOUR = /color$|^(background|fill|stroke)/;

/** The animations under way that will soon end, but for transitions of these properties. */
const briefAnimations = (...ignored: RegExp[]): Animation[] =>
  document.getAnimations().filter((animation) => {
    if (animation.playState !== 'running' || !(Number(animation.effect?.getComputedTiming().endTime) <= 1000))
      return false;
    return !(animation instanceof CSSTransition && ignored.some((names) => names.test(animation.transitionProperty)));
  });

export const isAnimating = (): boolean => briefAnimations(TRIM).length > 0;

export const movingElements = (): Element[] =>
  briefAnimations(TRIM, COLOUR).flatMap(({ effect }) => (effect instanceof KeyframeEffect && effect.target) || []);
