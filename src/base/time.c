#include "base/time.h"

#include <string.h>
#include <time.h>

#include "base/error.h"
#include "base/text.h"

#define LONGEST_DURATION (36525 * WR_DAY)

/* The start of the year 0000 and the end of 9999, since RFC 3339 has four digits for a year. */
#define EARLIEST_TIME (-719528 * WR_DAY)
#define LATEST_TIME (2932897 * WR_DAY - 1)

static int64_t read_clock(clockid_t clock)
{
	struct timespec now = {0};

	clock_gettime(clock, &now);
	return now.tv_sec * WR_SECOND + now.tv_nsec / 1000;
}

int64_t wr_time_now(void)
{
	return read_clock(CLOCK_REALTIME);
}

int64_t wr_time_steady(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

void wr_time_sleep(int64_t duration)
{
	struct timespec pause = {duration / WR_SECOND, duration % WR_SECOND * 1000};

	nanosleep(&pause, NULL);
}

static void write_digits(char *out, int width, int64_t value)
{
	for (int i = width - 1; i >= 0; i--) {
		out[i] = (char)('0' + value % 10);
		value /= 10;
	}
}

static int64_t nearest_writable(int64_t time)
{
	if (time < EARLIEST_TIME)
		return EARLIEST_TIME;
	return time > LATEST_TIME ? LATEST_TIME : time;
}

/* `day` counts from the earliest. gmtime_r() takes a lock, so each thread keeps its last date. */
static const struct tm *date_of(int64_t day)
{
	static _Thread_local int64_t last_day = -1;
	static _Thread_local struct tm date;
	time_t seconds = (EARLIEST_TIME + day * WR_DAY) / WR_SECOND;

	if (day != last_day)
		gmtime_r(&seconds, &date);
	last_day = day;
	return &date;
}

const char *wr_time_format(char out[WR_TIME_SIZE], int64_t time)
{
	/* Counted from the earliest, so that division rounds down before 1970 too. */
	int64_t elapsed = nearest_writable(time) - EARLIEST_TIME;
	const struct tm *date = date_of(elapsed / WR_DAY);

	memcpy(out, "0000-00-00T00:00:00.000000Z", WR_TIME_SIZE);
	write_digits(out, 4, date->tm_year + 1900);
	write_digits(out + 5, 2, date->tm_mon + 1);
	write_digits(out + 8, 2, date->tm_mday);
	write_digits(out + 11, 2, elapsed % WR_DAY / WR_HOUR);
	write_digits(out + 14, 2, elapsed % WR_HOUR / WR_MINUTE);
	write_digits(out + 17, 2, elapsed % WR_MINUTE / WR_SECOND);
	write_digits(out + 20, 6, elapsed % WR_SECOND);
	return out;
}

/* In `shape`, a 0 stands for any digit and a T for any separator of date and time. */
static bool has_shape(const char *text, const char *shape)
{
	for (; *shape != '\0'; shape++, text++) {
		bool digit = *shape == '0' && wr_text_is_digit(*text);
		bool separator = *shape == 'T' && (*text == 't' || *text == ' ');

		if (*text != *shape && !digit && !separator)
			return false;
	}
	return true;
}

static int read_digits(const char *text, int width)
{
	int value = 0;

	for (int i = 0; i < width; i++)
		value = value * 10 + (text[i] - '0');
	return value;
}

/* The colon may be left out, as strftime's %z does. */
static bool read_offset(int64_t *out, const char *text)
{
	*out = 0;
	if (wr_text_equal_folded(text, "Z"))
		return true;
	if (!has_shape(text, "+00") && !has_shape(text, "-00"))
		return false;

	const char *rest = text[3] == ':' ? text + 4 : text + 3;

	if (!has_shape(rest, "00") || rest[2] != '\0')
		return false;

	int hours = read_digits(text + 1, 2);
	int minutes = read_digits(rest, 2);

	*out = (hours * WR_HOUR + minutes * WR_MINUTE) * (text[0] == '-' ? -1 : 1);
	return hours < 24 && minutes < 60;
}

bool wr_time_parse(int64_t *out, const char *text)
{
	int64_t fraction = 0;
	int64_t offset;

	if (!has_shape(text, "0000-00-00T00:00:00"))
		return false;

	const char *rest = text + 19;
	struct tm typed = {
		.tm_year = read_digits(text, 4) - 1900,
		.tm_mon = read_digits(text + 5, 2) - 1,
		.tm_mday = read_digits(text + 8, 2),
		.tm_hour = read_digits(text + 11, 2),
		.tm_min = read_digits(text + 14, 2),
	};
	int seconds = read_digits(text + 17, 2);

	if (has_shape(rest, ".0")) {
		rest++;
		for (int64_t weight = WR_SECOND / 10; wr_text_is_digit(*rest); weight /= 10)
			fraction += (*rest++ - '0') * weight;
	}

	/* timegm() carries 30 February into March, which shows as a change in the fields. */
	struct tm carried = typed;
	int64_t minute = timegm(&carried) * WR_SECOND;

	if (carried.tm_mon != typed.tm_mon || carried.tm_mday != typed.tm_mday ||
	    carried.tm_min != typed.tm_min || seconds > 60 || !read_offset(&offset, rest))
		return false;
	*out = nearest_writable(minute + seconds * WR_SECOND + fraction - offset);
	return true;
}

static int64_t find_unit(const char *text, size_t length)
{
	static const struct {
		int64_t size;
		const char *names[6];
	} units[] = {
		{WR_MILLISECOND, {"ms"}},
		{WR_SECOND, {"s", "sec", "secs", "second", "seconds"}},
		{WR_MINUTE, {"m", "min", "mins", "minute", "minutes"}},
		{WR_HOUR, {"h", "hr", "hrs", "hour", "hours"}},
		{WR_DAY, {"d", "day", "days"}},
		{7 * WR_DAY, {"w", "week", "weeks"}},
	};
	char name[8] = {0};

	if (length >= sizeof(name))
		return 0;
	memcpy(name, text, length);

	/* A capital M means months to some readers and minutes to others. */
	if (strcmp(name, "M") == 0)
		return 0;
	for (size_t i = 0; i < WR_COUNT(units); i++) {
		if (wr_text_find(units[i].names, name) >= 0)
			return units[i].size;
	}
	return 0;
}

bool wr_duration_parse(int64_t *out, const char *text)
{
	int64_t total = 0;

	if (strcmp(text, "0") == 0) {
		*out = 0;
		return true;
	}
	do {
		size_t width = strspn(text, "0123456789");

		if (width == 0 || width > 9)
			return false;

		int count = read_digits(text, (int)width);

		text += width + strspn(text + width, " ");

		size_t length = strcspn(text, "0123456789 ");
		int64_t unit = find_unit(text, length);

		if (unit == 0 || count > (LONGEST_DURATION - total) / unit)
			return false;
		total += count * unit;
		text += length + strspn(text + length, " ");
	} while (*text != '\0');

	*out = total;
	return true;
}
