module old.app {
    exports old.lib;
    opens old.lib;
    uses old.lib.Main.Shape;
    provides old.lib.Main.Shape with old.lib.Main.Square;
}
