//go:build linux && desktop

package main

/*
#cgo pkg-config: gtk+-3.0
#include <stdlib.h>
#include <gtk/gtk.h>

static gboolean dark_theme(void) {
	GtkStyleContext *style = gtk_style_context_new();
	GdkRGBA back = {1, 1, 1, 1};
	gtk_style_context_lookup_color(style, "theme_bg_color", &back);
	g_object_unref(style);
	return back.red + back.green + back.blue < 1.5;
}

enum { KEEP = 1, STOP };

typedef struct {
	const char *question, *detail, *keep, *stop;
	GAsyncQueue *answer;
} Ask;

static gboolean show(gpointer data) {
	Ask *ask = data;
	GtkWindow *parent = NULL;
	GList *windows = gtk_window_list_toplevels();
	for (GList *each = windows; each; each = each->next)
		if (gtk_window_is_active(each->data)) parent = each->data;
	g_list_free(windows);

	GtkWidget *dialog = gtk_message_dialog_new(parent, GTK_DIALOG_MODAL, GTK_MESSAGE_QUESTION, GTK_BUTTONS_CANCEL, "%s", ask->question);
	gtk_window_set_title(GTK_WINDOW(dialog), "Quit Osmia");
	gtk_message_dialog_format_secondary_text(GTK_MESSAGE_DIALOG(dialog), "%s", ask->detail);
	gtk_dialog_add_buttons(GTK_DIALOG(dialog), ask->stop, STOP, ask->keep, KEEP, NULL);
	gtk_dialog_set_default_response(GTK_DIALOG(dialog), KEEP);
	int response = gtk_dialog_run(GTK_DIALOG(dialog));
	gtk_widget_destroy(dialog);
	g_async_queue_push(ask->answer, GINT_TO_POINTER(response));
	return G_SOURCE_REMOVE;
}

static int ask(const char *question, const char *detail, const char *keep, const char *stop) {
	Ask ask = {question, detail, keep, stop, g_async_queue_new()};
	g_idle_add(show, &ask);
	int response = GPOINTER_TO_INT(g_async_queue_pop(ask.answer));
	g_async_queue_unref(ask.answer);
	return response;
}
*/
import "C"

import (
	"context"
	"errors"
	"runtime"
	"unsafe"

	"osmia/app/quit"
)

// darkTheme reports whether GTK's theme is dark. It starts GTK, which belongs to this thread from then on.
func darkTheme() (bool, error) {
	runtime.LockOSThread()
	if C.gtk_init_check(nil, nil) == 0 {
		return false, errors.New("cannot reach the display; check DISPLAY, or run `osmia open --print` and sign in with a browser")
	}
	return C.dark_theme() != 0, nil
}

// askQuit returns the owner's choice, and false if they cancel.
// Wails' dialog on Linux can only offer Yes and No.
func askQuit(_ context.Context, detail string) (quit.Choice, bool) {
	var texts []*C.char
	for _, text := range []string{quit.Question, detail, string(quit.KeepRunning), string(quit.StopEverything)} {
		copied := C.CString(text)
		defer C.free(unsafe.Pointer(copied))
		texts = append(texts, copied)
	}
	response := C.ask(texts[0], texts[1], texts[2], texts[3])
	if response == C.STOP {
		return quit.StopEverything, true
	}
	return quit.KeepRunning, response == C.KEEP
}
