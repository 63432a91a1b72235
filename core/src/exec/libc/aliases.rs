//! The other names that headers give to library functions, on Linux, macOS and Windows.

/// Each name with its plain one, and a bit for each argument that the plain one lacks. Extra
/// arguments at the end, such as the size that most `_chk` functions get, need no mention.
const ALIASES: &[(&str, &str, u8)] = &[
    ("__printf_chk", "printf", 0b1),
    ("__vprintf_chk", "vprintf", 0b1),
    ("__fprintf_chk", "fprintf", 0b10),
    ("__vfprintf_chk", "vfprintf", 0b10),
    ("__dprintf_chk", "dprintf", 0b10),
    ("__asprintf_chk", "asprintf", 0b10),
    ("__vasprintf_chk", "vasprintf", 0b10),
    ("__sprintf_chk", "sprintf", 0b110),
    ("__vsprintf_chk", "vsprintf", 0b110),
    ("__snprintf_chk", "snprintf", 0b1100),
    ("__vsnprintf_chk", "vsnprintf", 0b1100),
    ("__fgets_chk", "fgets", 0b10),
    ("__fread_chk", "fread", 0b10),
    ("__stdio_common_vfprintf", "vfprintf", 0b1001),
    ("__stdio_common_vsprintf", "vsnprintf", 0b10001),
    ("__stdio_common_vfscanf", "vfscanf", 0b1001),
    ("__stdio_common_vsscanf", "vsscanf", 0b10101),
    ("__ms_vsnprintf", "vsnprintf", 0),
    ("_IO_getc", "fgetc", 0),
    ("__uflow", "fgetc", 0),
    ("_IO_putc", "fputc", 0),
    ("__getdelim", "getdelim", 0),
    ("__error", "__errno_location", 0),
    ("_errno", "__errno_location", 0),
    ("__toupper", "toupper", 0),
    ("__tolower", "tolower", 0),
    ("__strdup", "strdup", 0),
    ("_strdup", "strdup", 0),
    ("_stricmp", "strcasecmp", 0),
    ("_strnicmp", "strncasecmp", 0),
    ("_time64", "time", 0),
    ("_difftime64", "difftime", 0),
    ("fopen64", "fopen", 0),
    ("freopen64", "freopen", 0),
    ("tmpfile64", "tmpfile", 0),
    ("fseeko64", "fseek", 0),
    ("ftello64", "ftell", 0),
];

pub fn plain_name(name: &str) -> (&str, u8) {
    // macOS names some by their symbols: `\01_fopen$DARWIN_EXTSN`.
    let name = name.strip_prefix("\\01_").unwrap_or(name);
    let name = name.split_once('$').map_or(name, |(name, _)| name);
    if let Some(&(_, plain, extra_arguments)) = ALIASES.iter().find(|&&(alias, ..)| alias == name) {
        return (plain, extra_arguments);
    }
    let plain = ["__isoc99_", "__isoc23_", "__mingw_"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix));
    let plain = plain.or_else(|| name.strip_prefix("__")?.strip_suffix("_chk"));
    (plain.or(name.strip_suffix("_unlocked")).unwrap_or(name), 0)
}
