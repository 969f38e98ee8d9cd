#include "browse/page/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/file_write.h"
#include "base/text.h"
#include "base/time.h"
#include "browse/page/words.h"

#define TIDYING_TIME (30 * WR_SECOND)
#define LARGEST_LOG (1024 * 1024)

extern const char wr_page_janitor_script[];
extern const char wr_page_preferences[];

static const char *const programs[] = {"chromium", "chromium-browser", "google-chrome"};

/* Nothing else is passed on, so no key of the user's reaches the browser. */
static const char *const passed_variables[] = {
	"PATH",       "LANG",        "LANGUAGE",        "LC_ALL",
	"TZ",         "DISPLAY",     "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR",
	"http_proxy", "https_proxy", "all_proxy",       "no_proxy",
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY",       "NO_PROXY",
};

static const char *const switches[] = {
	"--remote-debugging-pipe",
	"--no-startup-window",
	"--no-first-run",
	"--no-default-browser-check",
	"--window-size=1280,900",
	"--password-store=basic",
	"--mute-audio",
	"--deny-permission-prompts",
	"--enable-features=WebMCP",

	/* A page must run at full speed though no one looks at it. */
	"--disable-background-timer-throttling",
	"--disable-backgrounding-occluded-windows",
	"--disable-renderer-backgrounding",
	"--disable-ipc-flooding-protection",
	"--disable-back-forward-cache",
	"--disable-hang-monitor",

	/* The browser sends nothing of its own. */
	"--disable-background-networking",
	"--disable-breakpad",
	"--disable-client-side-phishing-detection",
	"--disable-component-extensions-with-background-pages",
	"--disable-component-update",
	"--disable-default-apps",
	"--disable-domain-reliability",
	"--disable-extensions",
	"--disable-field-trial-config",
	"--disable-sync",
	"--no-pings",

	/* These have no switch to turn them off. The browser refuses port 1 without trying it. */
	"--component-updater=url-source=https://unused.invalid:1/",
	"--gaia-url=https://unused.invalid:1/",
	"--gcm-checkin-url=https://unused.invalid:1/",

	/* Nor does it draw toolbars, or start renderers, ahead of need. */
	("--disable-features=AutofillServerCommunication,HttpsUpgrades,MediaRouter,"
	 "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,Prerender2,Translate,"
	 "InitialWebUI,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,"
	 "WebUIOmniboxPopup"),
};

static const char *find_on_path(struct wr_arena *arena, const char *name)
{
	const char *path = getenv("PATH");
	char *rest = wr_arena_string(arena, path != NULL ? path : "");

	for (const char *folder; (folder = strsep(&rest, ":")) != NULL;) {
		const char *file = wr_arena_printf(arena, "%s/%s", folder, name);

		if (folder[0] == '/' && file != NULL && access(file, X_OK) == 0)
			return file;
	}
	return NULL;
}

/* The browser runs in its own folder, so no path that it is given may be relative. */
static const char *from_root(struct wr_arena *arena, const char *path)
{
	char *here = path[0] == '/' ? NULL : get_current_dir_name();
	const char *whole = here != NULL ? wr_arena_printf(arena, "%s/%s", here, path) : path;

	free(here);
	return whole;
}

int wr_browser_find(const char **out, struct wr_arena *arena, const char *given)
{
	if (given != NULL) {
		*out = strchr(given, '/') != NULL ? from_root(arena, given) : given;
		return *out != NULL ? WR_OK : wr_no_memory();
	}
	for (size_t i = 0; i < WR_COUNT(programs); i++) {
		*out = find_on_path(arena, programs[i]);
		if (*out != NULL)
			return WR_OK;
	}
	return wr_fail(WR_UNAVAILABLE,
		       "there is no chromium on PATH; install it, or name it with --chromium");
}

static int make_profile(struct wr_browser_process *process, struct wr_arena *arena)
{
	const char *given = getenv("TMPDIR");
	const char *parent = from_root(arena, given != NULL && given[0] != '\0' ? given : "/tmp");
	char *folder = parent ? wr_arena_printf(arena, "%s/warrant-browser-XXXXXX", parent) : NULL;

	if (folder == NULL)
		return wr_no_memory();
	if (mkdtemp(folder) == NULL)
		return wr_fail(WR_UNAVAILABLE, "cannot make the browser's profile in %s: %s",
			       parent, strerror(errno));
	process->folder = folder;
	process->log = wr_arena_printf(arena, "%s/output.log", folder);

	const char *profile = wr_arena_printf(arena, "%s/Default", folder);
	const char *preferences = wr_arena_printf(arena, "%s/Default/Preferences", folder);

	if (process->log == NULL || profile == NULL || preferences == NULL)
		return wr_no_memory();
	if (mkdir(profile, S_IRWXU) != 0)
		return wr_fail(WR_UNAVAILABLE, "cannot make %s: %s", profile, strerror(errno));
	return wr_file_replace(arena, preferences, wr_page_preferences, WR_OWNER_ONLY);
}

/* A window needs the X server's cookie, which lies in the home that the browser does not get. */
static const char *authority_variable(struct wr_arena *arena)
{
	const char *given = getenv("XAUTHORITY");
	const char *home = getenv("HOME");

	if (given != NULL)
		return wr_arena_printf(arena, "XAUTHORITY=%s", given);
	return wr_arena_printf(arena, "XAUTHORITY=%s/.Xauthority", home != NULL ? home : "");
}

static int start_browser(struct wr_browser_process *process, struct wr_arena *arena, bool visible)
{
	const char *arguments[WR_COUNT(switches) + 6] = {
		process->program,
		wr_arena_printf(arena, "--user-data-dir=%s", process->folder),
	};
	const char *environment[WR_COUNT(passed_variables) + 4] = {
		wr_arena_printf(arena, "HOME=%s", process->folder), authority_variable(arena),
		"TMPDIR=.", /* a socket is made there, and a socket's path must be short */
	};
	size_t argument_count = 2;
	size_t variable_count = 3;

	if (arguments[1] == NULL || environment[0] == NULL || environment[1] == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < WR_COUNT(switches); i++)
		arguments[argument_count++] = switches[i];
	if (!visible) {
		arguments[argument_count++] = "--headless";
		arguments[argument_count++] = "--disable-gpu";
	}
	if (geteuid() == 0)
		arguments[argument_count] = "--no-sandbox";
	for (size_t i = 0; i < WR_COUNT(passed_variables); i++) {
		const char *name = passed_variables[i];
		const char *value = getenv(name);

		if (value == NULL)
			continue;
		environment[variable_count] = wr_arena_printf(arena, "%s=%s", name, value);
		if (environment[variable_count++] == NULL)
			return wr_no_memory();
	}
	return wr_coprocess_start_aside(&process->browser, arguments, environment, process->folder,
					process->log);
}

static int start_janitor(struct wr_browser_process *process, struct wr_arena *arena)
{
	const char *group = wr_arena_printf(arena, "%d", (int)process->browser.id);
	const char *arguments[] = {
		"/bin/sh", "-c", wr_page_janitor_script, "janitor", group, process->folder, NULL,
	};
	const char *environment[] = {"PATH=/usr/bin:/bin", NULL};

	if (group == NULL)
		return wr_no_memory();
	return wr_coprocess_start(&process->janitor, arguments, environment, "/");
}

int wr_browser_start(struct wr_browser_process *out, struct wr_arena *arena, const char *program,
		     bool visible)
{
	*out = (struct wr_browser_process){0};

	int status = wr_browser_find(&out->program, arena, program);

	if (status == WR_OK)
		status = make_profile(out, arena);
	if (status == WR_OK)
		status = start_browser(out, arena, visible);
	return status == WR_OK ? start_janitor(out, arena) : status;
}

const char *wr_browser_last_words(const struct wr_browser_process *process, struct wr_arena *arena)
{
	const char *text = NULL;
	size_t length = 0;

	if (wr_file_read_text(&text, arena, process->log, LARGEST_LOG) != WR_OK)
		return "";
	text = wr_text_trim(&length, text);

	const char *line_break = memrchr(text, '\n', length);
	const char *line = wr_page_words(arena, line_break ? line_break : text, WR_PAGE_REMARK);

	return line != NULL ? line : "";
}

/* The browser is reaped last, so that its group's id is still its own when the janitor uses it. */
void wr_browser_stop(struct wr_browser_process *process)
{
	int64_t deadline = wr_time_steady() + TIDYING_TIME;

	if (process->janitor.id != 0) {
		close(process->janitor.input);
		process->janitor.input = -1;
		while (!wr_coprocess_has_exited(&process->janitor) && wr_time_steady() < deadline)
			wr_time_sleep(5 * WR_MILLISECOND);
	}
	wr_coprocess_stop(&process->janitor);
	wr_coprocess_stop(&process->browser);

	/* It is still there if the janitor never started, or was killed. */
	if (process->folder != NULL)
		wr_folder_remove(process->folder);
	process->folder = NULL;
}
