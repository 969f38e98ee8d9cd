/*
 * Loading libcurl, libpq and libmicrohttpd, with the thirty libraries behind them, takes longer
 * than a hook's whole decision. So the program defines each function of theirs that it calls, and
 * the first call loads the library. Callers see no difference, and libwarrant links as usual.
 */
#ifndef WR_CLI_LAZY_LAZY_H
#define WR_CLI_LAZY_LAZY_H

/* The status that the process ends with if a library cannot be loaded. */
void cli_lazy_set_failure_exit(int status);

/* The function `name`, kept in `*found`. It ends the process if there is none. For any thread. */
void *cli_lazy_find(void *_Atomic *found, const char *library, const char *name);

/* The library's own function of this name. The file says which library with LIBRARY. */
#define REAL(name, found) ((__typeof__(&(name)))cli_lazy_find(found, LIBRARY, #name))

/* Defines a function that calls the library's. The compiler holds it to the library's header. */
#define FORWARD(type, name, parameters, ...)                                                       \
	type name parameters                                                                       \
	{                                                                                          \
		static void *_Atomic found;                                                        \
                                                                                                   \
		return REAL(name, &found)(__VA_ARGS__);                                            \
	}

#endif
