/* The functions of libpq that the program calls. */
#include <libpq-fe.h>

#include "cli/lazy/lazy.h"

#define LIBRARY PQ_SONAME

FORWARD(void, PQclear, (PGresult * result), result)
FORWARD(char *, PQcmdStatus, (PGresult * result), result)
FORWARD(PGconn *, PQconnectdbParams,
	(const char *const *keywords, const char *const *values, int expand), keywords, values,
	expand)
FORWARD(void, PQconninfoFree, (PQconninfoOption * options), options)
FORWARD(PQconninfoOption *, PQconninfoParse, (const char *text, char **error), text, error)
FORWARD(int, PQconsumeInput, (PGconn * link), link)
FORWARD(int, PQenterPipelineMode, (PGconn * link), link)
FORWARD(char *, PQerrorMessage, (const PGconn *link), link)
FORWARD(void, PQfinish, (PGconn * link), link)
FORWARD(int, PQflush, (PGconn * link), link)
FORWARD(PGresult *, PQgetResult, (PGconn * link), link)
FORWARD(int, PQgetisnull, (const PGresult *result, int row, int column), result, row, column)
FORWARD(int, PQgetlength, (const PGresult *result, int row, int column), result, row, column)
FORWARD(char *, PQgetvalue, (const PGresult *result, int row, int column), result, row, column)
FORWARD(char *, PQhostaddr, (const PGconn *link), link)
FORWARD(int, PQisBusy, (PGconn * link), link)
FORWARD(int, PQntuples, (const PGresult *result), result)
FORWARD(int, PQpipelineSync, (PGconn * link), link)
FORWARD(char *, PQresultErrorField, (const PGresult *result, int field), result, field)
FORWARD(ExecStatusType, PQresultStatus, (const PGresult *result), result)
FORWARD(int, PQsendPrepare,
	(PGconn * link, const char *name, const char *query, int count, const Oid *types), link,
	name, query, count, types)
FORWARD(int, PQsendQueryParams,
	(PGconn * link, const char *query, int count, const Oid *types, const char *const *values,
	 const int *lengths, const int *formats, int result_format),
	link, query, count, types, values, lengths, formats, result_format)
FORWARD(int, PQsendQueryPrepared,
	(PGconn * link, const char *name, int count, const char *const *values, const int *lengths,
	 const int *formats, int result_format),
	link, name, count, values, lengths, formats, result_format)
FORWARD(PQnoticeProcessor, PQsetNoticeProcessor,
	(PGconn * link, PQnoticeProcessor processor, void *context), link, processor, context)
FORWARD(int, PQsetnonblocking, (PGconn * link, int is_on), link, is_on)
FORWARD(int, PQsocket, (const PGconn *link), link)
FORWARD(int, PQsslInUse, (PGconn * link), link)
FORWARD(ConnStatusType, PQstatus, (const PGconn *link), link)
FORWARD(PGTransactionStatusType, PQtransactionStatus, (const PGconn *link), link)
