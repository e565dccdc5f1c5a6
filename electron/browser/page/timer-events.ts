/** Forget the timers that were set so far. */
export const START_EVENT = 'chaperone-start';
/** Is cancelled while a short timer is pending. */
export const ASK_EVENT = 'chaperone-ask';
