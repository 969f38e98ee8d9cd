/* The functions of libcurl that the program calls. */
#include <curl/curl.h>
#include <stdarg.h>

#include "cli/lazy/lazy.h"

#define LIBRARY CURL_SONAME

#undef curl_easy_getinfo
#undef curl_easy_setopt

FORWARD(void, curl_easy_cleanup, (CURL * handle), handle)
FORWARD(char *, curl_easy_escape, (CURL * handle, const char *text, int length), handle, text,
	length)
FORWARD(CURL *, curl_easy_init, (void))
FORWARD(struct curl_header *, curl_easy_nextheader,
	(CURL * handle, unsigned origin, int request, struct curl_header *previous), handle, origin,
	request, previous)
FORWARD(CURLcode, curl_easy_perform, (CURL * handle), handle)
FORWARD(void, curl_easy_reset, (CURL * handle), handle)
FORWARD(const char *, curl_easy_strerror, (CURLcode code), code)
FORWARD(char *, curl_easy_unescape, (CURL * handle, const char *text, int length, int *out_length),
	handle, text, length, out_length)
FORWARD(void, curl_free, (void *memory), memory)
FORWARD(time_t, curl_getdate, (const char *text, const time_t *unused), text, unused)
FORWARD(void, curl_global_cleanup, (void))
FORWARD(CURLcode, curl_global_init, (long flags), flags)
FORWARD(struct curl_slist *, curl_slist_append, (struct curl_slist * list, const char *text), list,
	text)
FORWARD(void, curl_slist_free_all, (struct curl_slist * list), list)
FORWARD(CURLU *, curl_url, (void))
FORWARD(void, curl_url_cleanup, (CURLU * url), url)
FORWARD(CURLUcode, curl_url_get, (CURLU * url, CURLUPart part, char **text, unsigned flags), url,
	part, text, flags)
FORWARD(CURLUcode, curl_url_set, (CURLU * url, CURLUPart part, const char *text, unsigned flags),
	url, part, text, flags)

/* Every kind of information is written through one pointer. */
CURLcode curl_easy_getinfo(CURL *curl, CURLINFO info, ...)
{
	static void *_Atomic found;
	va_list rest;

	va_start(rest, info);

	CURLcode result = REAL(curl_easy_getinfo, &found)(curl, info, va_arg(rest, void *));

	va_end(rest);
	return result;
}

/* The range that an option's number is in tells the type of its value. */
CURLcode curl_easy_setopt(CURL *curl, CURLoption option, ...)
{
	static void *_Atomic found;
	CURLcode (*set)(CURL *, CURLoption, ...) = REAL(curl_easy_setopt, &found);
	CURLcode result;
	va_list rest;

	va_start(rest, option);
	if (option < CURLOPTTYPE_OBJECTPOINT) {
		long number = va_arg(rest, long);

		result = set(curl, option, number);
	} else if (option >= CURLOPTTYPE_OFF_T && option < CURLOPTTYPE_BLOB) {
		curl_off_t size = va_arg(rest, curl_off_t);

		result = set(curl, option, size);
	} else {
		result = set(curl, option, va_arg(rest, void *));
	}
	va_end(rest);
	return result;
}
