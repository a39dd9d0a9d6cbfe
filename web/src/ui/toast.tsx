import { X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { create } from "zustand";
import { Button } from "./button";
import { useCommands } from "./commands";
import { ErrorMessage, Sentence } from "./error-text";
import { shortcuts } from "./shortcuts";

interface Toast {
  id: number;
  content: ReactNode;
  isError?: boolean;
  isNews?: boolean;
  topic?: string;
  action?: { title: string; run: () => void };
}

const useToasts = create<Toast[]>(() => []);
const mostShown = 3;
let lastId = 0;

function show(toast: Omit<Toast, "id">) {
  useToasts.setState((toasts) => [...toasts, { ...toast, id: ++lastId }].slice(-mostShown), true);
}

function dismiss(id: number) {
  useToasts.setState((toasts) => toasts.filter((toast) => toast.id !== id), true);
}

/** Says what happened. The action is usually Undo. It replaces what was said on the same topic. */
export function toast(text: string, action?: Toast["action"], topic?: string) {
  if (topic) withdrawToasts(topic);
  show({ content: <Sentence text={text} />, action, topic });
}

/** For when what they offer no longer applies. It takes those whose topics lie under this one too. */
export function withdrawToasts(topic: string) {
  useToasts.setState((toasts) => toasts.filter((it) => !`${it.topic}/`.startsWith(`${topic}/`)), true);
}

/** Says what happened some time after it was asked for, and so stays longer. */
export function toastNews(text: string) {
  show({ content: <Sentence text={text} />, isNews: true });
}

export function toastError(error: unknown) {
  show({ content: <ErrorMessage error={error} />, isError: true });
}

export function Toasts() {
  const toasts = useToasts();
  return (
    // The attribute keeps toasts usable while a dialog hides the rest of the page.
    <section className="toasts" aria-label="Messages" aria-live="polite" data-react-aria-top-layer>
      {toasts.map((toast) => (
        <ToastView key={toast.id} {...toast} />
      ))}
    </section>
  );
}

function ToastView({ id, content, isError, isNews, action }: Toast) {
  const [held, setHeld] = useState(false);
  const lifetime = isError || isNews || action ? 10_000 : 4_000;
  useEffect(() => {
    if (held) return;
    const timer = setTimeout(() => dismiss(id), lifetime);
    return () => clearTimeout(timer);
  }, [id, held, lifetime]);

  function act() {
    dismiss(id);
    action?.run();
  }
  const keys = action?.title === "Undo" ? shortcuts.Anywhere.undo.keys : undefined;
  useCommands([!!keys && { title: "Undo", keys, unlisted: true, run: act }]);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the handlers only pause the timer
    <div
      className="toast panel row"
      role={isError ? "alert" : "status"}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      <div className="grow">{content}</div>
      {action && (
        <Button keys={keys} onPress={act}>
          {action.title}
        </Button>
      )}
      <Button variant="quiet" icon={X} aria-label="Dismiss" onPress={() => dismiss(id)} />
    </div>
  );
}
