/* The part of MSVC's static start-up code that a Rust program needs. */
typedef void (*Initializer)(void);
#define IN(name) __attribute__((section(name), used))

IN(".CRT$XCA") const Initializer first_initializer = 0;
IN(".CRT$XCZ") const Initializer last_initializer = 0;
IN(".CRT$XLA") const Initializer first_tls_callback = 0;
IN(".CRT$XLZ") const Initializer last_tls_callback = 0;
IN(".tls") char _tls_start = 0;
IN(".tls$ZZZ") char _tls_end = 0;
unsigned _tls_index;
int _fltused;
const void *type_info_vtable __asm__("??_7type_info@@6B@") = 0;

const struct {
    const void *start, *end, *index, *callbacks;
    unsigned zero_fill, characteristics;
} _tls_used = {&_tls_start, &_tls_end, &_tls_index, &first_tls_callback + 1, 0, 0};

#ifdef _M_IX86
/* Where a thread's record keeps its storage, and the table of exception handlers that /SAFESEH fills. */
__asm__(".globl __tls_array\n__tls_array = 0x2c");
extern char __safe_se_handler_table, __safe_se_handler_count;
const struct {
    unsigned size, unused[15];
    const void *handlers, *handler_count;
} _load_config_used = {sizeof _load_config_used, {0}, &__safe_se_handler_table, &__safe_se_handler_count};
#define ENTRY __stdcall
#else
#define ENTRY
#endif

void _initterm(const Initializer *first, const Initializer *last);
void exit(int status);
__attribute__((weak)) int main(int argc, char **argv); /* A DLL has none. */

int _crt_atexit(Initializer handler);
int atexit(Initializer handler) { return _crt_atexit(handler); }

void mainCRTStartup(void) {
    _initterm(&first_initializer, &last_initializer);
    exit(main(0, 0)); /* Rust reads its arguments from GetCommandLineW. */
}

int ENTRY _DllMainCRTStartup(void *module, unsigned reason, void *reserved) {
    if (reason == 1) /* DLL_PROCESS_ATTACH */
        _initterm(&first_initializer, &last_initializer);
    return 1;
}
