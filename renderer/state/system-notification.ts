/** A browser asks the user only just after a click or a key. Electron does not ask. */
export function askToNotify(): void {
  if (window.Notification?.permission === 'default') void Notification.requestPermission();
}

/**
 * Shows a notification, if that is allowed. It must hold no text of a page or the model, which would seem to come from
 * Chaperone. The tag makes one notification of those of two windows.
 */
export function raise(
  title: string,
  options: { body: string; tag: string },
  onClick: () => void,
): Notification | undefined {
  if (window.Notification?.permission !== 'granted') return undefined;
  const notification = new Notification(title, options);
  notification.onclick = () => {
    window.focus();
    window.chaperone?.show();
    onClick();
  };
  return notification;
}
