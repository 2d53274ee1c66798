/* No direct walk. `--native` puts the one for its spec in the place of this file. */
#ifndef LEXGEN_DIRECT_H
#define LEXGEN_DIRECT_H

#include "stretch.h"

#define FINGERPRINT 0 /* Of the tables that it fits. None have this one. */
#define walk_directly(t, width, entry) NULL

#endif
