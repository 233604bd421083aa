using System;
using System.Linq;
using System.Net;
using System.Net.NetworkInformation;
using System.Net.Sockets;

namespace Muster
{
    /// <summary>An IPv4 network that this machine is on.</summary>
    sealed class LanNetwork
    {
        public readonly IPAddress Address;
        readonly uint mask;

        public LanNetwork(IPAddress address, IPAddress mask)
        {
            Address = address;
            this.mask = Bits(mask);
        }

        public IPAddress Broadcast => new IPAddress(Bits(Address) | ~mask);

        public static LanNetwork[] Own() => NetworkInterface.GetAllNetworkInterfaces()
            .SelectMany(card => card.GetIPProperties().UnicastAddresses)
            .Where(own => own.Address.AddressFamily == AddressFamily.InterNetwork)
            .Select(own => new LanNetwork(own.Address, own.IPv4Mask))
            .ToArray();

        public bool Contains(IPAddress other) =>
            other.AddressFamily == AddressFamily.InterNetwork && (Bits(other) & mask) == (Bits(Address) & mask);

        static uint Bits(IPAddress address) => BitConverter.ToUInt32(address.GetAddressBytes(), 0);
    }
}
