/* Puts the code and constants of a read beside the library's tables of addresses. The shader compiler's megabytes
   would lie between them, and after a frame each further page and page table is a miss. */
SECTIONS {
    .frame_text ALIGN(CONSTANT(MAXPAGESIZE)) : {
        *(.text.hot .text.hot.*)
        /* Templates, which STILLFRAME_EACH_FRAME cannot mark. */
        *(.text.*_Sp_counted_base* .text.*Recycler* .text.*St5mutex* .text.*Callback*ReadResult*)
    }
    .frame_rodata ALIGN(CONSTANT(MAXPAGESIZE)) : {
        *libstillframe_base.a:*(.rodata .rodata.*)
        *libstillframe_render.a:*(.rodata .rodata.*)
        *libstillframe_vulkan.a:*(.rodata .rodata.*)
    }
} INSERT AFTER .gcc_except_table;
