/* The packs that are built in. CMake makes this table from the folders of packs/. */
#ifndef WR_POLICY_PACK_H
#define WR_POLICY_PACK_H

struct wr_pack {
	const char *name;
	const char *text;    /* pack.yaml: the settings that it gives a tool */
	const char *example; /* warrant.yaml: a whole policy that uses it */
};

/* Ends with a null name. */
extern const struct wr_pack wr_packs[];

/* The starter policies for coding agents and for `browse`. No tool can name them as packs. */
extern const char wr_coding_policy[];
extern const char wr_web_policy[];

/* WR_INVALID, with a suggestion or the list of packs, if there is none of that name. */
int wr_pack_find(const struct wr_pack **out, const char *name);

#endif
