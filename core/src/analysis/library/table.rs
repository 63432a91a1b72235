//! The table itself. A function that is missing costs precision, and one that is described wrongly
//! costs correctness. So what is in doubt goes under [`OPAQUE`].

use super::description::Beyond::{Heap, Nothing, ReadsLocale, SetsErrno};
use super::description::Control::*;
use super::description::Dialect::*;
use super::description::Outcome::*;
use super::description::Parameter::*;
use super::description::{Beyond, Control, Description, Extent, Outcome, Parameter};

const fn row(
    names: &'static str,
    result: Outcome,
    parameters: &'static [Parameter],
) -> Description {
    Description {
        names,
        result,
        parameters,
        control: Returns,
        beyond: Beyond::Anything,
    }
}

impl Description {
    /// Says that this is all that it does to memory besides its arguments'.
    const fn and(self, beyond: Beyond) -> Self {
        Self { beyond, ..self }
    }
}

const fn jump(
    names: &'static str,
    control: Control,
    parameters: &'static [Parameter],
) -> Description {
    Description {
        control,
        ..row(names, Value, parameters)
    }
}

const IN: Parameter = Reads(Extent::Item);
const OUT: Parameter = Writes(Extent::Item);
const COPY: Parameter = CopyOf {
    source: 1,
    length: 2,
};

const fn bytes_in(factors: &'static [usize]) -> Parameter {
    Reads(Extent::Bytes(factors))
}

const fn bytes_out(factors: &'static [usize]) -> Parameter {
    Writes(Extent::Bytes(factors))
}

#[rustfmt::skip]
pub static FUNCTIONS: &[Description] = &[
    // The heap. C++'s `new` throws when it fails.
    row("malloc calloc aligned_alloc memalign valloc", Allocated, &[]).and(Heap),
    row("pvalloc __rust_alloc __rust_alloc_zeroed", Allocated, &[]),
    Description { control: Anywhere, ..row("_Znwm _Znam _ZnwmSt11align_val_t _ZnamSt11align_val_t", Allocated, &[]) },
    row("realloc", Resized, &[Freed]).and(Heap),
    row("reallocarray __rust_realloc", Resized, &[Freed]),
    row("free", Value, &[Freed]).and(Heap),
    row("cfree _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm _ZdlPvSt11align_val_t _ZdaPvSt11align_val_t \
         _ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t __rust_dealloc", Value, &[Freed]),
    row("posix_memalign", Value, &[Allocation]),
    row("strdup strndup", Duplicate, &[IN]).and(Heap),
    row("__strdup wcsdup canonicalize_file_name", Duplicate, &[IN]),
    row("realpath", SameOrDuplicate(1), &[IN, OUT]),
    row("getcwd", SameOrDuplicate(0), &[OUT]),
    row("getline", Value, &[Allocation, OUT, Handle]),
    row("getdelim __getdelim", Value, &[Allocation, OUT, Number, Handle]),
    row("asprintf", Value, &[Allocation, Format(Print)]),
    row("vasprintf", Value, &[Allocation, ListFormat(Print), Handle]),

    // Bytes.
    row("memcpy memmove", Same(0), &[COPY, Copied]).and(Nothing),
    row("__memcpy_chk __memmove_chk", Same(0), &[COPY, Copied]),
    row("mempcpy", Within(0), &[COPY, Copied]).and(Nothing),
    row("bcopy", Value, &[Copied, CopyOf { source: 0, length: 2 }]).and(Nothing),
    row("memset", Same(0), &[Filled]).and(Nothing),
    row("__memset_chk", Same(0), &[Filled]),
    row("bzero", Value, &[Cleared]).and(Nothing),
    row("explicit_bzero", Value, &[Cleared]),
    row("memcmp bcmp", Value, &[bytes_in(&[2]), bytes_in(&[2])]).and(Nothing),
    row("memchr memrchr", Within(0), &[bytes_in(&[2])]).and(Nothing),

    // Strings.
    row("strcpy strncpy strcat strncat", Same(0), &[OUT, IN]).and(Nothing),
    row("wcscpy wcsncpy wcscat __strcpy_chk __strncpy_chk __strcat_chk __strncat_chk", Same(0), &[OUT, IN]),
    row("stpcpy stpncpy", Within(0), &[OUT, IN]).and(Nothing),
    row("strlcpy strlcat strxfrm mbstowcs wcstombs mbtowc", Value, &[OUT, IN]),
    row("strchr strrchr", Within(0), &[IN]).and(Nothing),
    row("strchrnul index rindex wcschr wcsrchr", Within(0), &[IN]),
    row("strstr strpbrk", Within(0), &[IN, IN]).and(Nothing),
    row("strcasestr wcsstr", Within(0), &[IN, IN]),
    row("strlen strnlen wcslen", Value, &[IN]).and(Nothing),
    row("atoi atol atoll", Value, &[IN]).and(ReadsLocale),
    row("mblen atof nan nanf", Value, &[IN]),
    row("strcmp strncmp strspn strcspn", Value, &[IN, IN]).and(Nothing),
    row("strcasecmp strncasecmp", Value, &[IN, IN]).and(ReadsLocale),
    row("strcoll wcscmp wcsncmp wcscoll", Value, &[IN, IN]),
    row("strtol strtoul strtoll strtoull strtoimax strtoumax strtod strtof strtold", Value, &[IN, End]),
    row("strtok", Own, &[Kept, IN]),
    row("strtok_r", Own, &[Kept, IN, Kept]),
    row("strsep", Own, &[Kept, IN]),

    // Callbacks.
    row("qsort", Value, &[Elements { size: 2, is_written: true }, Number, Number, Callback(&[0, 0])]),
    row("bsearch", Same(1), &[Handle, Elements { size: 3, is_written: false }, Number, Number, Callback(&[0, 1])]),
    row("atexit at_quick_exit", Value, &[Callback(&[])]),

    // Formats.
    row("printf", Value, &[Format(Print)]),
    row("fprintf", Value, &[Handle, Format(Print)]),
    row("dprintf __printf_chk", Value, &[Number, Format(Print)]),
    row("sprintf", Value, &[OUT, Format(Print)]),
    row("snprintf", Value, &[OUT, Number, Format(Print)]),
    row("__fprintf_chk", Value, &[Handle, Number, Format(Print)]),
    row("__sprintf_chk", Value, &[OUT, Number, Number, Format(Print)]),
    row("__snprintf_chk", Value, &[OUT, Number, Number, Number, Format(Print)]),
    row("vprintf", Value, &[ListFormat(Print), Handle]),
    row("vfprintf", Value, &[Handle, ListFormat(Print), Handle]),
    row("vsprintf", Value, &[OUT, ListFormat(Print), Handle]),
    row("vsnprintf", Value, &[OUT, Number, ListFormat(Print), Handle]),
    row("scanf", Value, &[Format(Scan)]),
    row("fscanf", Value, &[Handle, Format(Scan)]),
    row("sscanf", Value, &[IN, Format(Scan)]),
    row("vscanf", Value, &[ListFormat(Scan), Handle]),
    row("vfscanf", Value, &[Handle, ListFormat(Scan), Handle]),
    row("vsscanf", Value, &[IN, ListFormat(Scan), Handle]),

    // Files.
    row("fopen fopen64 popen", Own, &[IN, IN]),
    row("freopen freopen64", Own, &[IN, IN, Handle]),
    row("fdopen setlocale", Own, &[Number, IN]),
    row("fclose pclose fflush feof ferror clearerr fseek fseeko fseeko64 ftell ftello ftello64 rewind fileno \
         getc _IO_getc fgetc getc_unlocked __uflow __overflow setlinebuf flockfile funlockfile", Value, &[Handle]),
    row("putc _IO_putc fputc putc_unlocked ungetc", Value, &[Number, Handle]),
    row("puts perror remove unlink open open64 creat access mkdir rmdir chdir system unsetenv", Value, &[IN]),
    row("rename setenv", Value, &[IN, IN]),
    row("fputs", Value, &[IN, Handle]),
    row("gets", Same(0), &[OUT]),
    row("fgets", Same(0), &[OUT, Number, Handle]),
    row("fread", Value, &[bytes_out(&[1, 2]), Number, Number, Handle]),
    row("fwrite", Value, &[bytes_in(&[1, 2]), Number, Number, Handle]),
    row("read pread", Value, &[Number, bytes_out(&[2])]),
    row("write pwrite", Value, &[Number, bytes_in(&[2])]),
    row("fgetpos", Value, &[Handle, OUT]),
    row("fsetpos", Value, &[Handle, IN]),
    row("setbuf setvbuf", Value, &[Handle, Kept]),
    row("stat lstat stat64 lstat64 readlink", Value, &[IN, OUT]),
    row("chmod chown truncate", Value, &[IN]),
    row("utime utimes link symlink", Value, &[IN, IN]),

    // Time, and the process.
    row("time times ftime timespec_get rand_r erand48 nrand48 jrand48 uname gethostname mkstemp pipe wctomb", Value, &[OUT]),
    row("gettimeofday", Value, &[OUT, OUT]),
    row("nanosleep", Value, &[IN, OUT]),
    row("clock_gettime clock_getres getrusage fstat fstat64 frexp frexpf frexpl modf modff modfl", Value, &[Number, OUT]),
    row("sincos sincosf", Value, &[Number, OUT, OUT]),
    row("getenv localtime gmtime ctime asctime", Own, &[IN]),
    row("localtime_r gmtime_r", Own, &[IN, Kept]),
    row("mktime timegm putenv", Value, &[Kept]),
    row("tmpnam", Own, &[Kept]),
    row("strptime", Within(0), &[IN, IN, OUT]),
    row("asctime_r ctime_r", Same(1), &[IN, OUT]),
    row("strftime", Value, &[OUT, Number, IN, IN]),
    row("getopt __posix_getopt", Value, &[Number, Kept, IN]),
    row("getopt_long", Value, &[Number, Kept, IN, Kept, OUT]),
    row("tmpfile tmpfile64 strerror localeconv __errno_location __error __ctype_b_loc __ctype_tolower_loc \
         __ctype_toupper_loc", Own, &[]),

    // Numbers alone.
    row("abs labs llabs ffs ffsl ffsll htonl htons ntohl ntohs toascii isascii isdigit", Value, &[]).and(Nothing),
    row("putchar getchar putchar_unlocked getchar_unlocked close lseek lseek64 dup dup2 isatty getpid \
         fchmod fchown ftruncate fsync umask getuid geteuid getgid getppid \
         sysconf getpagesize sleep usleep tzset clock difftime rand srand random srandom drand48 lrand48 \
         mrand48 srand48 imaxabs div ldiv lldiv imaxdiv toupper tolower isalpha isalnum isspace isupper \
         islower ispunct isprint isxdigit iscntrl isgraph isblank towupper towlower iswalpha iswdigit \
         iswalnum iswspace iswupper iswlower iswpunct iswprint iswxdigit iswcntrl iswgraph iswblank \
         fegetround fesetround feclearexcept fetestexcept __muldc3 __mulsc3 __divdc3 __divsc3", Value, &[]),

    // Control.
    jump("exit", Exits, &[]),
    jump("_exit _Exit quick_exit", ExitsAtOnce, &[]),
    jump("abort __stack_chk_fail", Aborts, &[]),
    jump("__assert_fail", Aborts, &[IN, IN, Number, IN]),
    jump("setjmp _setjmp sigsetjmp __sigsetjmp", ReturnsTwice, &[OUT]),
    jump("_setjmp3 _setjmpex __sigsetjmp_cancel savectx getcontext swapcontext vfork llvm.eh.sjlj.setjmp",
         ReturnsTwice, &[Anything]),
    jump("longjmp _longjmp siglongjmp __longjmp_chk", Unwinds, &[IN]),
    jump("__cxa_throw __cxa_rethrow _Unwind_Resume pthread_exit thrd_exit setcontext llvm.eh.sjlj.longjmp",
         Unwinds, &[Anything]),
    Description { control: InstallsHandler, ..row("signal sigset __sysv_signal", Own, &[Number, Kept]) },
    jump("sigaction", InstallsHandler, &[Number, Kept, Kept]),
    jump("sigemptyset sigfillset sigaddset sigdelset", Returns, &[OUT]),
    jump("raise kill alarm pause fork", Anywhere, &[]),
];

/// Each also with the suffixes `f` and `l`.
#[rustfmt::skip]
pub static MATH: &[Description] = &[
    row("fabs floor ceil trunc round roundeven fmin fmax copysign", Value, &[]).and(Nothing),
    row("sqrt cbrt pow exp exp2 exp10 expm1 log log2 log10 log1p logb ilogb sin cos tan asin acos atan atan2 \
         sinh cosh tanh asinh acosh atanh hypot erf erfc tgamma lround llround fmod remainder fdim ldexp scalbn \
         scalbln nextafter", Value, &[]).and(SetsErrno),
    // `lgamma` sets `signgam`, and `rint` and its kin go by the rounding mode.
    row("lgamma rint lrint llrint nearbyint fma finite isnan isinf __finite __isnan __isinf __signbit \
         __fpclassify cabs carg cexp clog csqrt cpow", Value, &[]),
];

/// Functions of the system that may do anything with what they are given. Unlike code of which
/// nothing is known, they do not know the names of the program's functions and variables.
pub static OPAQUE: Description = jump(
    "malloc_usable_size malloc_trim mallopt sbrk brk mmap mmap64 munmap mremap mprotect madvise \
     fmemopen open_memstream fopencookie opendir readdir closedir scandir glob globfree basename dirname \
     qsort_r lfind lsearch tsearch tfind tdelete twalk hcreate hsearch hdestroy insque remque \
     memccpy memmem rawmemchr strerror_r regcomp regexec regfree wprintf fwprintf swprintf mbrtowc wcrtomb \
     on_exit makecontext sigprocmask sigaltstack setitimer getrlimit setrlimit wait waitpid execv execvp \
     execl execlp ioctl fcntl syscall select poll socket bind listen accept connect send recv \
     fputs_unlocked fgets_unlocked fread_unlocked fwrite_unlocked fputc_unlocked fgetc_unlocked setbuffer \
     fputwc fputws fgetwc fgetws putwchar wcstol wcstod wcstok wmemcpy wmemmove wmemset wmemcmp mbsrtowcs \
     initstate setstate seed48 ecvt fcvt gcvt strsignal mkdtemp \
     getpwuid getrandom tcgetattr tcsetattr sched_yield memset_pattern16 _assert _wassert _errno \
     err errx warn warnx call_once rust_eh_personality",
    Anywhere,
    &[Anything],
);

/// How the names of more such functions begin, and those of the system's variables: names that C
/// reserves, threads, and C++'s standard library with its tables.
pub const SYSTEM_PREFIXES: &str = "llvm. __ _IO_ _Unwind_ pthread_ thrd_ mtx_ cnd_ tss_ sem_ omp_ GOMP_ \
    _Znw _Zna _Zdl _Zda _ZSt _ZNS _ZNKS _ZTISt _ZTINS _ZTVSt _ZTVNS _ZTTNS _ZTVN10__cxxabiv1 _ZN9__gnu_cxx";

/// Variables that the library uses, even if the program defines them.
pub const VARIABLES: &str = "stdin stdout stderr environ optarg optind opterr optopt signgam timezone \
    daylight tzname _DefaultRuneLocale program_invocation_name program_invocation_short_name";

pub static COPY_INTRINSIC: Description = row("", Value, &[COPY, Copied]);
pub static FILL_INTRINSIC: Description = row("", Value, &[Filled]);
pub static LIST_INTRINSIC: Description = row("", Value, &[CopyOfList, Handle]);
pub static TRAP_INTRINSIC: Description = jump("", Aborts, &[]);
/// Such as `llvm.lifetime.start`, which keeps no pointer and moves no data.
pub static PLAIN_INTRINSIC: Description = row("", Value, &[]);
