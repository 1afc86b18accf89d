import { Toast } from "@base-ui/react/toast";
import { CircleAlert, X } from "lucide-react";
import { Button, IconButton } from "./Button";
import { toasts } from "./toast";

/** Toasts lie over the title, since the controls that cause them are at the right, in and under the title bar. */
export function Toaster() {
  return (
    <Toast.Provider toastManager={toasts}>
      <Toast.Portal>
        <Toast.Viewport className="fixed inset-x-4 top-1 z-40 mx-auto flex max-w-88 flex-col gap-2 outline-none narrow:top-16">
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}

function ToastList() {
  return Toast.useToastManager().toasts.map((toast) => (
    <Toast.Root
      key={toast.id}
      toast={toast}
      className="popup flex items-center gap-2 py-2 pr-2 pl-3.5 data-limited:hidden"
    >
      {toast.type === "error" && <CircleAlert className="text-danger" />}
      <Toast.Title render={<p />} className="line-clamp-6 min-w-0 flex-1 break-words" />
      <Toast.Action render={<Button />} />
      <Toast.Close render={<IconButton label="Close" icon={X} />} />
    </Toast.Root>
  ));
}
