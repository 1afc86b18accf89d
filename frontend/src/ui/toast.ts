import { Toast } from "@base-ui/react/toast";
import { messageOf } from "../api/client";

export const toasts = Toast.createToastManager();

export function report(error: unknown) {
  toasts.add({ title: messageOf(error), type: "error", timeout: 10_000 });
}

export function offerUndo(title: string, undo: () => Promise<unknown>) {
  const id = toasts.add({
    title,
    timeout: 8000,
    actionProps: {
      children: "Undo",
      onClick() {
        toasts.close(id);
        undo().catch(report);
      },
    },
  });
}
